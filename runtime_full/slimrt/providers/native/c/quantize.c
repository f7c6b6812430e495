/* Floats to 8-bit codes. The operands are the codes, the floats, scales and zero points; the mode is the flip. */
#include "codes.h"
#include "loops.h"

#if KERNEL_QUANTIZE

enum { CHUNK = 256 };

INLINE ivec to_codes(vec x, vec scale, int zero) {
    vec steps = x / scale;
    steps = clamp(choose(steps == steps, steps, splat(-INFINITE)), -zero, 255 - zero);
    return (ivec)(steps + 0x1.8p23f) + zero; /* the sum is rounded, and has the whole number in its low bits */
}

INLINE void quantize_run(uint8_t *restrict y, const float *x, i64 count, float scale, int zero, int flip) {
    int32_t codes[CHUNK];
    for (i64 i = 0; i < count; i += LANES)
        store((float *)codes + i, (vec)to_codes(load_some(x + i, count - i, 0), splat(scale), zero));
    IN_BLOCKS(i, count, y[i] = codes[i] ^ flip);
}

static void quantize_block(const nest *a, const block *b) {
    const i64 *step = b->column_step;
    i64 run = step[0] == 1 && step[1] == 4 && !step[2] && !step[3] ? CHUNK : 1;
    for (i64 row = 0; row < b->rows; row++)
        for (i64 c = 0; c < b->columns; c += run)
            quantize_run(&AT(uint8_t, b, 0, row, c), &AT(float, b, 1, row, c), least(run, b->columns - c),
                         AT(float, b, 2, row, c), AT(uint8_t, b, 3, row, c) ^ a->mode, a->mode);
}

KERNEL(quantize, nest) { return walk_task(a, task, quantize_block); }

#endif
