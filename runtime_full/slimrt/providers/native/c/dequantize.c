/* 8-bit codes to floats. The operands are the floats, the codes, scales and zero points; the mode is the flip. */
#include "codes.h"
#include "loops.h"

#if KERNEL_DEQUANTIZE

INLINE void dequantize_run(float *restrict y, const uint8_t *restrict x, i64 count, float scale, int zero, int flip) {
    IN_BLOCKS(i, count, y[i] = ((x[i] ^ flip) - zero) * scale);
}

static void dequantize_block(const nest *a, const block *b) {
    const i64 *step = b->column_step;
    i64 run = step[0] == 4 && step[1] == 1 && !step[2] && !step[3] ? b->columns : 1;
    for (i64 row = 0; row < b->rows; row++)
        for (i64 c = 0; c < b->columns; c += run)
            dequantize_run(&AT(float, b, 0, row, c), &AT(uint8_t, b, 1, row, c), run, AT(float, b, 2, row, c),
                           AT(uint8_t, b, 3, row, c) ^ a->mode, a->mode);
}

KERNEL(dequantize, nest) { return walk_task(a, task, dequantize_block); }

#endif
