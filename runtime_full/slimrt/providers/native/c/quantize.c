/* Floats to 8-bit codes. The operands are the codes, the floats, scales and zero points; the mode is the flip. */
#include "byte_vectors.h"
#include "loops.h"

#if KERNEL_QUANTIZE

static void quantize_block(const nest *a, const block *b) {
    const i64 *step = b->column_step;
    i64 run = step[0] == 1 && step[1] == 4 && !step[2] && !step[3] ? b->columns : 1;
    for (i64 row = 0; row < b->rows; row++)
        for (i64 c = 0; c < b->columns; c += run) {
            uint8_t *y = &AT(uint8_t, b, 0, row, c);
            const float *x = &AT(float, b, 1, row, c), scale = AT(float, b, 2, row, c);
            int flip = a->mode, zero = AT(uint8_t, b, 3, row, c) ^ flip;
            for (i64 i = 0; i < run; i += LANES)
                store_codes(y + i, to_codes((vec)load_some_bytes(x + i, 4 * (run - i)) / scale, zero, flip), run - i);
        }
}

KERNEL(quantize, nest) { return walk_task(a, task, quantize_block); }

#endif
