/* Products of 8-bit matrices less their zero points, with exact int32 sums, which it may scale to floats.
 *
 * Both sides are widened to 16 bits, because x86's 8-bit products saturate in pairs. A task first gathers its rows
 * of x into scratch space. Rows and depth are nests of axes, as in gemm.c, so a convolution is one call.
 */
#include "byte_panels.h"
#include "pairs.h"

#if KERNEL_BYTE_GEMM

/* byte_products.py knows these too. */
enum { TILE_ROWS = 6, MOST_TASK_ROWS = 192 };

typedef struct {
    float *y; /* or int32, where there are no scales */
    int16_t *scratch;
    const uint8_t *x, *w, *x_zero, *w_zeros;
    const float *x_scale, *w_scales, *bias;
    struct { i64 size, step; } rows[3], taps[2];
    i64 run, columns, x_flip, w_flip, zero_step, scale_step, task_rows, task_panels;
} byte_product;

/* What turns one panel's sums into results. */
typedef struct {
    uvec zeros[PANEL_VECTORS];
    vec scales[PANEL_VECTORS], bias[PANEL_VECTORS];
    i64 columns, is_scaled;
} ending;

typedef uvec tile[TILE_ROWS][PANEL_VECTORS];

INLINE void multiply_tile(tile result, const int16_t *x, i64 depth, const uint8_t *w, int rows) {
    tile sums = {0};
    for (const int16_t *end = x + depth; x < end; w += 4 * PANEL_WIDTH) {
        __builtin_prefetch((const void *)((uintptr_t)w + depth * PANEL_WIDTH), 0, 2); /* the next panel */
        UNROLLED for (int high = 0; high < 2; high++, x += 2) {
            pairs weights[PANEL_VECTORS];
            UNROLLED for (int v = 0; v < PANEL_VECTORS; v++)
                weights[v] = (pairs)((unsigned_pairs)load((const float *)w + v * LANES) << (high ? 0 : 8)) >> 8;
            UNROLLED for (int r = 0; r < rows; r++) {
                pairs factor = (pairs)(*(const int32_t *)(x + r * depth) + (ivec){0});
                UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
                    sums[r][v] += pair_products(factor, weights[v]);
#if defined __AVX2__ && LANES == 8 || defined __SSE2__ && LANES == 4
                    __asm__("" : "+x"(sums[r][v])); /* or the compiler regroups the sums, and runs out of registers */
#endif
                }
            }
            __asm__("" : "+r"(w)); /* nor is there a register to keep the loaded bytes in */
        }
    }
    UNROLLED for (int r = 0; r < rows; r++)
        UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) result[r][v] = sums[r][v];
}

/* Takes as many of the rows as make a tile, and returns how many that is. */
static __attribute__((noinline)) int multiply_rows(tile sums, const int16_t *x, i64 depth, const uint8_t *w, i64 rows) {
    if (rows >= TILE_ROWS) return multiply_tile(sums, x, depth, w, TILE_ROWS), TILE_ROWS;
    if (rows >= 4) return multiply_tile(sums, x, depth, w, 4), 4;
    if (rows >= 2) return multiply_tile(sums, x, depth, w, 2), 2;
    return multiply_tile(sums, x, depth, w, 1), 1;
}

INLINE void end_row(const ending *e, float *y, const uvec *sums, uint32_t x_sum) {
    UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
        ivec exact = (ivec)(sums[v] - e->zeros[v] * x_sum);
        vec scaled = __builtin_convertvector(exact, vec) * e->scales[v] + e->bias[v];
        i64 count = e->columns - v * LANES;
        if (count > 0) store_some(y + v * LANES, e->is_scaled ? scaled : (vec)exact, count);
    }
}

static ending prepare_ending(const byte_product *a, i64 first) {
    ending e = {.columns = least(PANEL_WIDTH, a->columns - first), .is_scaled = a->x_scale != NULL};
    for (i64 c = 0; c < e.columns; c++) {
        ((int32_t *)e.zeros)[c] = zero_point(a->w_zeros, (first + c) * a->zero_step, a->w_flip) - 128;
        if (e.is_scaled) ((float *)e.scales)[c] = *a->x_scale * a->w_scales[(first + c) * a->scale_step];
        if (a->bias) ((float *)e.bias)[c] = a->bias[first + c];
    }
    return e;
}

INLINE void centre_run(int16_t *restrict to, const uint8_t *restrict from, i64 count, int zero, int flip) {
    IN_BLOCKS(i, count, to[i] = (from[i] ^ flip) - zero);
}

/* Writes one row of x less its zero point, padded with zeros, and returns its sum. */
static uint32_t centre_row(const byte_product *a, int16_t *centred, i64 row, i64 depth) {
    const uint8_t *x = a->x;
    for (int level = 2; row; level--) x += digit(&row, a->rows[level].size) * a->rows[level].step;
    int16_t *to = centred;
    int zero = zero_point(a->x_zero, 0, a->x_flip);
    for (i64 outer = 0; outer < a->taps[0].size; outer++)
        for (i64 inner = 0; inner < a->taps[1].size; inner++, to += a->run)
            centre_run(to, x + outer * a->taps[0].step + inner * a->taps[1].step, a->run, zero, a->x_flip);
    while (to < centred + depth) *to++ = 0;
    uvec sums = {0};
    for (i64 i = 0; i < depth; i += 2 * LANES)
        sums += pair_products((pairs)load_some((float *)(centred + i), (depth - i) / 2, 0), (pairs){0} + 1);
    uint32_t sum = 0;
    for (int lane = 0; lane < LANES; lane++) sum += sums[lane];
    return sum;
}

KERNEL(byte_gemm, byte_product) {
    i64 depth = parts(a->taps[0].size * a->taps[1].size * a->run, 4) * 4, task_columns = a->task_panels * PANEL_WIDTH;
    i64 column = digit(&task, parts(a->columns, task_columns)) * task_columns, row = task * a->task_rows;
    i64 rows = least(a->task_rows, a->rows[0].size * a->rows[1].size * a->rows[2].size - row);
    i64 end = least(a->columns, column + task_columns);

    int16_t *x = a->scratch + with->thread * a->task_rows * depth;
    uint32_t x_sums[MOST_TASK_ROWS];
    for (i64 r = 0; r < rows; r++) x_sums[r] = centre_row(a, x + r * depth, row + r, depth);
    for (i64 c = column; c < end; c += PANEL_WIDTH) {
        ending e = prepare_ending(a, c);
        for (i64 r = 0; r < rows;) {
            tile sums;
            int count = multiply_rows(sums, x + r * depth, depth, a->w + c * depth, rows - r);
            for (int i = 0; i < count; i++, r++) end_row(&e, a->y + (row + r) * a->columns + c, sums[i], x_sums[r]);
        }
    }
    finish_tile(with, row, rows, column, end - column);
    return OK;
}

#endif
