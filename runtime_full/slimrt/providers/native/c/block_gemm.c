/* y = x w + bias in float32, for weights that are quantised in blocks. No more than a panel is ever expanded. */
#include "block_panels.h"
#include "gemm.h"

#if KERNEL_BLOCK_GEMM

/* With one row, each weight is used as it is decoded. */
INLINE void multiply_row(const block_product *a, const panel *panels, int bits) {
    vec totals[STREAMS][VECTORS];
    i64 size = a->block_size;
    for (int s = 0; s < STREAMS; s++)
        for (int v = 0; v < VECTORS; v++) totals[s][v] = panels[s].bias[v];
    for (i64 block = 0; block < a->blocks; block++)
        for (int s = 0; s < STREAMS; s++) {
            const uint32_t *codes = panels[s].codes + block * (size * bits / 32) * WIDTH;
            vec zeros[VECTORS], sums[2][VECTORS] = {0}; /* two chains of sums overlap */
            UNROLLED for (int v = 0; v < VECTORS; v++) zeros[v] = block_zeros(panels + s, block, v, bits);
            for (const float *x = (const float *)a->x + block * size, *end = x + size; x < end; x += 32 / bits, codes += WIDTH)
                UNROLLED for (int k = 0; k < 32 / bits; k++)
                    UNROLLED for (int v = 0; v < VECTORS; v++)
                        sums[k % 2][v] += x[k] * (code_at(load_words(codes + v * LANES), k * bits, bits) - zeros[v]);
            UNROLLED for (int v = 0; v < VECTORS; v++) totals[s][v] += (sums[0][v] + sums[1][v]) * block_scales(panels + s, block, v);
        }
    for (int s = 0; s < STREAMS; s++) store_row(a, 0, panels + s, totals[s]);
}

/* Writes the panel as gemm reads it. */
INLINE void expand(const block_product *a, const panel *p, float *w, int bits) {
    i64 words = a->block_size * bits / 32;
    for (i64 block = 0; block < a->blocks; block++)
        for (int v = 0; v < VECTORS; v++) {
            vec zeros = block_zeros(p, block, v, bits), scales = block_scales(p, block, v);
            for (i64 word = block * words; word < (block + 1) * words; word++) {
                uvec codes = load_words(p->codes + word * WIDTH + v * LANES);
                float *to = w + word * (32 / bits) * WIDTH + v * LANES;
                UNROLLED for (int k = 0; k < 32 / bits; k++) store(to + k * WIDTH, (code_at(codes, k * bits, bits) - zeros) * scales);
            }
        }
}

INLINE void multiply_share(const block_product *a, share s, float *w, int bits) {
    if (a->rows == 1) {
        panel panels[STREAMS];
        for (i64 column = s.column; column < s.column + stream_columns(s); column += WIDTH) {
            find_streams(a, s, column, panels);
            multiply_row(a, panels, bits);
        }
        return;
    }
    i64 depth = a->blocks * a->block_size;
    for (i64 column = s.column; column < s.end; column += WIDTH) {
        panel p = find_panel(a, column);
        expand(a, &p, w, bits);
        product expanded = {
            a->y + s.row * a->columns + column, (const float *)a->x + s.row * depth, w, (const float *)p.bias,
            .rows = {{1, 0}, {1, 0}, {s.rows, depth}}, .taps = {{1, 0}, {1, 0}}, .run = depth,
            .columns = min(WIDTH, p.columns), .y_step = a->columns, .vectors = VECTORS,
            .task_rows = s.rows, .task_panels = 1, .pass_depth = depth,
        };
        SAME_WIDTH(slimrt_gemm)(&expanded, 0, &(context){0});
    }
}

KERNEL(block_gemm, block_product) {
    share s = find_share(a, task);
    float *w = a->scratch + with->thread * a->blocks * a->block_size * WIDTH;
    if (PART(BITS_2) && a->bits == 2) multiply_share(a, s, w, 2);
    if (PART(BITS_4) && a->bits == 4) multiply_share(a, s, w, 4);
    if (PART(BITS_8) && a->bits == 8) multiply_share(a, s, w, 8);
    finish_tile(with, s.row, s.rows, s.column, s.end - s.column);
    return STATUS_OK;
}

#endif
