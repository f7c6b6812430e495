/* Casts from float16 to float32, or the other way if the mode is set. The operands are y and x. */
#include "loops.h"
#include "vector.h"

#if KERNEL_HALVES

typedef uint16_t halves __attribute__((vector_size(2 * LANES)));

/* The exponents' biases differ by this much. */
enum { REBIAS = (127 - 15) << 23, DROPPED_BITS = 13 };

INLINE uvec either(ivec mask, uvec yes, uvec no) { return (uvec)choose(mask, (vec)yes, (vec)no); }

INLINE vec widen(uvec half) {
    ivec size = (ivec)(half & 0x7fff);
    uvec bits = ((uvec)size << DROPPED_BITS) + REBIAS;
    uvec subnormal = (uvec)((vec)(bits + (1 << 23)) - 0x1p-14f);
    bits = either(size >= 0x7c00, bits + REBIAS, either(size < 0x400, subnormal, bits));
    return (vec)(bits | half >> 15 << 31);
}

/* To the nearest, ties to even. */
INLINE uvec narrow(vec x) {
    vec size = magnitude(x);
    uvec bits = (uvec)size, normal = (bits - REBIAS + 0xfff + (bits >> DROPPED_BITS & 1)) >> DROPPED_BITS;
    uvec subnormal = (uvec)(size + 0.5f) & 0xffff; /* the last place of that sum is the last of a float16 */
    uvec beyond = ((uvec)(x != x) & 0x200) | 0x7c00;
    return either(size < 0x1p16f, either(size < 0x1p-14f, subnormal, normal), beyond) | (uvec)x >> 31 << 15;
}

/* Moves LANES items at most. */
INLINE void move_items(char *to, i64 to_step, const char *from, i64 from_step, i64 count, int size) {
    if (count >= LANES && to_step == size && from_step == size)
        __builtin_memcpy(to, from, LANES * size);
    else
        for (i64 i = 0; i < min(count, LANES); i++) __builtin_memcpy(to + i * to_step, from + i * from_step, size);
}

static void cast_block(const nest *a, const block *b) {
    i64 y_step = b->column_step[0], x_step = b->column_step[1];
    for (i64 row = 0; row < b->rows; row++)
        for (i64 column = 0, left = b->columns; left > 0; column += LANES, left -= LANES) {
            char *y = &AT(char, b, 0, row, column);
            const char *x = &AT(char, b, 1, row, column);
            vec wide = {0};
            halves half = {0};
            if (a->mode) {
                move_items((char *)&wide, 4, x, x_step, left, 4);
                half = __builtin_convertvector(narrow(wide), halves);
                move_items(y, y_step, (char *)&half, 2, left, 2);
            } else {
                move_items((char *)&half, 2, x, x_step, left, 2);
                wide = widen(__builtin_convertvector(half, uvec));
                move_items(y, y_step, (char *)&wide, 4, left, 4);
            }
        }
}

KERNEL(halves, nest) { return walk_task(a, task, cast_block); }

#endif
