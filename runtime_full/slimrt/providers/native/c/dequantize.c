/* 8-bit codes to floats. The operands are the floats, the codes, scales and zero points; the mode is the flip. */
#include "codes.h"
#include "loops.h"

#if KERNEL_DEQUANTIZE

INLINE void dequantize_run(float *restrict y, const uint8_t *restrict x, i64 count, float scale, int zero, int flip) {
    IN_BLOCKS(i, count, y[i] = ((x[i] ^ flip) - zero) * scale);
}

/* The form that a product's weights have. */
INLINE void dequantize_columns(float *restrict y, const uint8_t *restrict x, i64 count, const float *restrict scales,
                               const uint8_t *restrict zeros, int flip) {
    IN_BLOCKS(i, count, y[i] = ((x[i] ^ flip) - (zeros[i] ^ flip)) * scales[i]);
}

static void dequantize_block(const nest *a, const block *b) {
    const i64 *step = b->column_step;
    int is_dense = step[0] == 4 && step[1] == 1, by_columns = is_dense && step[2] == 4 && step[3] == 1;
    i64 run = by_columns || (is_dense && !step[2] && !step[3]) ? b->columns : 1;
    for (i64 row = 0; row < b->rows; row++)
        for (i64 c = 0; c < b->columns; c += run) {
            float *y = &AT(float, b, 0, row, c), *scale = &AT(float, b, 2, row, c);
            const uint8_t *x = &AT(uint8_t, b, 1, row, c), *zero = &AT(uint8_t, b, 3, row, c);
            if (by_columns)
                dequantize_columns(y, x, run, scale, zero, a->mode);
            else
                dequantize_run(y, x, run, *scale, *zero ^ a->mode, a->mode);
        }
}

KERNEL(dequantize, nest) { return walk_task(a, task, dequantize_block); }

#endif
