/* Products of 8-bit matrices less their zero points, with exact int32 sums.
 *
 * A task first gathers its rows of x into scratch space. Rows and depth are nests of axes, as in gemm.c, so a
 * convolution is one call. The codes are multiplied as they are, and the zero points come off afterwards:
 * sum (x - a)(w - b) = sum xw - a (sum w - depth b) - b sum x.
 */
#include "byte_results.h"
#include "byte_tiles.h"

COMPILE_ALSO_FOR(avxvnni, avx512vnni, amx, dotprod, i8mm)

#if KERNEL_BYTE_GEMM

/* How far the last element of a nest lies from the first. */
INLINE i64 reach(const axis *levels, int count) {
    i64 total = 0;
    for (int level = 0; level < count; level++) total += max(0, (levels[level].size - 1) * levels[level].step);
    return total;
}

/* Runs are copied in whole vectors, as far as x reaches. The next run overwrites the excess, or it meets the zeros
 * that pad the weights. */
static void gather_rows(const byte_product *given, uint8_t *rows, const uint8_t *matrix, i64 first, i64 count, i64 step) {
    const byte_product a = *given; /* a store of bytes could otherwise change any of it */
    const uint8_t *end = matrix + reach(a.rows, 3) + reach(a.taps, 2) + a.run;
    uint32_t flips = (a.x_flip ^ DOT_FLIP) * 0x01010101u;
    for (i64 row = 0, left = 0, start = 0; row < count; row++, left--, start += a.rows[2].step) {
        if (!left) {
            i64 rest = first + row, place = digit(&rest, a.rows[2].size);
            start = place * a.rows[2].step, left = a.rows[2].size - place;
            for (int level = 1; rest; level--) start += digit(&rest, a.rows[level].size) * a.rows[level].step;
        }
        uint8_t *to = rows + row * step;
        for (i64 outer = 0; outer < a.taps[0].size; outer++)
            for (i64 inner = 0; inner < a.taps[1].size; inner++, to += a.run) {
                const uint8_t *from = matrix + (start + outer * a.taps[0].step + inner * a.taps[1].step);
                for (i64 i = 0; i < a.run; i += VECTOR_BYTES)
                    store_bytes(to + i, load_some_bytes(from + i, end - from - i) ^ flips);
            }
    }
}

static uint32_t row_sum(const uint8_t *x, i64 depth) {
    uvec sums = {0};
    for (i64 i = 0; i < depth; i += VECTOR_BYTES)
        sums = add_dots(sums, load_some_bytes(x + i, depth - i), (uvec){0} + 0x01010101);
    uint32_t sum = 0;
    for (int lane = 0; lane < LANES; lane++) sum += sums[lane];
    return sum;
}

INLINE void widen_row(uint8_t *x, i64 depth, i64 padded) {
    for (i64 i = 0; i < depth; i += VECTOR_BYTES)
        for (int half = 1; half >= 0; half--) store_bytes(x + half * padded + i, (uvec)unsigned_half(load_bytes(x + i), half));
}

/* As is usual, and then the sums of x's rows do not matter. */
static int is_symmetric(const byte_product *a, i64 first, i64 count) {
    int others = 0;
    for (i64 c = 0; c < (a->zero_step ? count : 1); c++)
        others |= zero_point(a->w_zeros, (first + c) * a->zero_step, a->w_flip) ^ 128;
    return !others;
}

/* Writes `rows` of one panel's columns, from element `at` of the result on. */
static void multiply_panel(const byte_product *a, operands in, i64 rows, const uint32_t *x_sums, i64 at, i64 parameter,
                           i64 columns) {
    int vectors = min(PANEL_VECTORS, ceil_div(columns, LANES));
    uint32_t x_zero = zero_point(a->x_zero, 0, a->x_flip) - DOT_FLIP;
    ending endings[PANEL_VECTORS];
    for (i64 row = 0, count; row < rows; row += count, in.x += count * HALVES * in.padded) {
        tile sums;
        count = multiply_rows(sums, &in, rows - row);
        for (int v = 0; v < vectors; v++) {
            ending *e = endings + v;
            if (!row) { /* only now has the end of the panel come into the cache */
                *e = prepare_ending(a, parameter + v * LANES, columns - v * LANES);
                uvec w_sums = load_bytes(in.w + in.padded * PANEL_WIDTH + v * VECTOR_BYTES);
                e->offsets -= x_zero * (w_sums - (uint32_t)in.depth * e->w_zeros);
            }
            for (i64 r = 0; x_sums && r < count; r++) sums[r][v] -= e->w_zeros * x_sums[row + r];
            end_rows(a, e, at + row * a->y_step + v * LANES, &sums[0][v], PANEL_VECTORS, count);
        }
    }
}

KERNEL(byte_gemm, byte_product) {
    i64 depth = a->taps[0].size * a->taps[1].size * a->run, padded = padded_depth(depth), step = HALVES * padded;
    i64 all_rows = a->rows[0].size * a->rows[1].size * a->rows[2].size, task_columns = a->task_panels * PANEL_WIDTH;
    i64 column = digit(&task, ceil_div(a->columns, task_columns)) * task_columns;
    i64 row = digit(&task, ceil_div(all_rows, a->task_rows)) * a->task_rows, matrix = task;
    i64 rows = min(a->task_rows, all_rows - row), columns = min(task_columns, a->columns - column);
    i64 parameter = matrix * a->batch.bias + column, at = matrix * a->batch.y + row * a->y_step + column;

    uint8_t *x = (uint8_t *)(a->scratch + with->thread * a->scratch_step);
    if (depth) gather_rows(a, x, a->x + matrix * a->batch.x, row, rows, step);
    uint32_t room[BYTE_MAX_TASK_ROWS], *x_sums = is_symmetric(a, parameter, columns) ? NULL : room;
    for (i64 r = 0; x_sums && r < rows; r++) x_sums[r] = row_sum(x + r * step, depth);
    for (i64 r = 0; HALVES > 1 && r < rows; r++) widen_row(x + r * step, depth, padded);

    operands in = {x, a->w + matrix * a->batch.w + column / PANEL_WIDTH * panel_bytes(depth), depth, padded};
    claim_tiles(rows);
    for (i64 c = 0; c < columns; c += PANEL_WIDTH, in.w += panel_bytes(depth))
        multiply_panel(a, in, rows, x_sums, at + c, parameter + c, columns - c);
    release_tiles(rows);
    finish_tile(with, matrix * all_rows + row, rows, column, columns);
    return STATUS_OK;
}

#endif
