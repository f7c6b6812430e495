/* Products of 8-bit codes with pruned weights. The sums are those of byte_gemm.c, and are scaled as there.
 *
 * Vectors run over the rows of x, so that skipping a weight wastes no lane. A task transposes its tile of rows into
 * scratch space, one vector for each depth, and transposes the sums back as it stores them. Both times, plain
 * stores put 128-bit groups in their places, and shuffles do the rest within the groups.
 */
#include "sparse_steps.h"
#include "sparse_zips.h"

#if KERNEL_SPARSE_GEMM

/* sparse_products.py knows these too. A panel is a cache line of each row of y, and a chunk 16 depths of x. */
enum { TILE_ROWS = SPARSE_TILE_VECTORS * LANES, PANEL_COLUMNS = SPARSE_PANEL_COLUMNS, CHUNK = SPARSE_CHUNK };
_Static_assert((int)CHUNK == GROUP_BYTES, "a chunk is transposed as one group");

/* The order is that which makes the low `zip_halves` of two depths hold the first LANES rows. */
INLINE char *place_of_row(pairs *chunk, int row) {
    return group_of(chunk + row / LANES * GROUP_LANES + row % GROUP_LANES, row % LANES / GROUP_LANES);
}

/* Writes the rows less their zero point. The lanes of missing rows get anything, and their sums are dropped. */
static void transpose_tile(const sparse_product *a, pairs *tile, const uint8_t *x, i64 rows) {
    i64 depth = a->depth, row_step = a->row_step, whole = depth - depth % CHUNK;
    for (i64 k = 0; k < whole; k += CHUNK)
        UNROLLED for (int r = 0; r < TILE_ROWS; r++)
            if (r < rows) __builtin_memcpy(place_of_row(tile + k, r), x + r * row_step + k, CHUNK);
    for (i64 k = whole; k < depth; k++)
        for (int r = 0; r < rows; r++) place_of_row(tile + whole, r)[k - whole] = x[r * row_step + k];

    int16_t zero = zero_point(a->x_zero, 0, a->x_flip);
    uint16_t flips = a->x_flip * 0x101;
    for (pairs *chunk = tile; chunk < tile + depth; chunk += CHUNK) {
        uvec codes[CHUNK / 2]; /* two depths travel together, as 16 bits */
        UNROLLED for (int i = 0; i < CHUNK / 2; i++) codes[i] = (uvec)((unsigned_pairs)chunk[i] ^ flips);
        transpose_groups(codes, CHUNK / 2);
        UNROLLED for (int i = 0; i < CHUNK / 2; i++) {
            chunk[2 * i] = ((pairs)codes[i] & 255) - zero;
            chunk[2 * i + 1] = (pairs)((unsigned_pairs)codes[i] >> 8) - zero;
        }
    }
}

/* Adds one column's two weights, times half of the rows at their two depths. */
INLINE uvec add_products(uvec sums, pairs first, pairs second, const int16_t *weights, int high) {
#if LANES == 4 && defined __aarch64__
    int16x8_t a = (int16x8_t)first, b = (int16x8_t)second;
    int32x4_t s = (int32x4_t)sums;
    if (high) return (uvec)vmlal_high_n_s16(vmlal_high_n_s16(s, a, weights[0]), b, weights[1]);
    return (uvec)vmlal_n_s16(vmlal_n_s16(s, vget_low_s16(a), weights[0]), vget_low_s16(b), weights[1]);
#else
    return sums + pair_products(zip_halves(first, second, high), (pairs)(*(const int32_t *)weights + (ivec){0}));
#endif
}

/* For each four rows and each vector of columns, four vectors that `transpose_groups` turns into those rows. */
typedef uvec panel[TILE_ROWS / GROUP_LANES][PANEL_COLUMNS / LANES][GROUP_LANES];

/* `start` is the first strip's entry in the table of `w`. */
INLINE void multiply_strips(panel result, const pairs *tile, const int32_t *w, const int32_t *start, size_t columns,
                            int width, int halves) {
    for (size_t c = 0; c < columns; c += width, start++) {
        uvec sums[WIDE_STRIP][2] = {0};
        const step *end = step_at(w, start[1], width);
        for (const step *s = step_at(w, start[0], width); s < end; s = step_at(s, 1, width)) {
            pairs first = tile[s->depths[0]], second = tile[s->depths[1]];
            UNROLLED for (int i = 0; i < width; i++)
                UNROLLED for (int half = 0; half < halves; half++)
                    sums[i][half] = add_products(sums[i][half], first, second, s->weights[i], half);
        }
        UNROLLED for (int i = 0; i < width; i++)
            UNROLLED for (int g = 0; g < halves * GROUPS; g++) {
                uvec sum = sums[i][g / GROUPS], *to = &result[g][c / LANES][c % GROUP_LANES + i];
                __builtin_memcpy(group_of(to, c % LANES / GROUP_LANES), group_of(&sum, g % GROUPS), GROUP_BYTES);
            }
    }
}

static __attribute__((noinline)) void multiply_panel(const sparse_product *a, panel sums, const pairs *tile, i64 rows,
                                                     i64 column, i64 columns) {
    const int32_t *w = a->w;
    if (a->width == WIDE_STRIP && rows > LANES)
        multiply_strips(sums, tile, w, w + column / WIDE_STRIP, columns, WIDE_STRIP, 2);
    else if (a->width == WIDE_STRIP)
        multiply_strips(sums, tile, w, w + column / WIDE_STRIP, columns, WIDE_STRIP, 1);
    else if (rows > LANES)
        multiply_strips(sums, tile, w, w + column, columns, NARROW_STRIP, 2);
    else
        multiply_strips(sums, tile, w, w + column, columns, NARROW_STRIP, 1);
}

INLINE void store_panel(const sparse_product *a, float *y, panel sums, i64 rows, i64 column, i64 columns) {
    i64 row_step = a->columns, is_scaled = a->x_scale != NULL;
    for (i64 c = 0; c < columns; c += LANES) {
        i64 count = columns - c;
        vec scales = {0}, bias = a->bias ? load_some(a->bias + column + c, count, 0) : splat(0);
        if (is_scaled) {
            scales = a->scale_step ? load_some(a->w_scales + column + c, count, 0) : splat(*a->w_scales);
            scales *= *a->x_scale;
        }
        for (i64 r = 0; r < rows; r += GROUP_LANES) {
            uvec exact[GROUP_LANES];
            UNROLLED for (int i = 0; i < GROUP_LANES; i++) exact[i] = sums[r / GROUP_LANES][c / LANES][i];
            transpose_groups(exact, GROUP_LANES);
            UNROLLED for (int i = 0; i < GROUP_LANES; i++) {
                vec scaled = __builtin_convertvector((ivec)exact[i], vec) * scales + bias;
                if (r + i < rows) store_some(y + (r + i) * row_step + c, is_scaled ? scaled : (vec)exact[i], count);
            }
        }
    }
}

KERNEL(sparse_gemm, sparse_product) {
    i64 row = digit(&task, ceil_div(a->rows, TILE_ROWS)) * TILE_ROWS, rows = min(TILE_ROWS, a->rows - row);
    i64 column = task * a->task_columns, end = min(a->columns, column + a->task_columns);
    pairs *tile = (pairs *)a->scratch + with->thread * ceil_div(a->depth, CHUNK) * CHUNK;
    transpose_tile(a, tile, a->x + row * a->row_step, rows);
    for (i64 c = column; c < end; c += PANEL_COLUMNS) {
        panel sums;
        float *y = a->y + row * a->columns + c;
        i64 columns = min(PANEL_COLUMNS, end - c);
        multiply_panel(a, sums, tile, rows, c, columns);
        if (rows == TILE_ROWS && columns == PANEL_COLUMNS) /* as constants, these remove every test for an edge */
            store_panel(a, y, sums, TILE_ROWS, c, PANEL_COLUMNS);
        else
            store_panel(a, y, sums, rows, c, columns);
    }
    finish_tile(with, row, rows, column, end - column);
    return STATUS_OK;
}

#endif
