/* The sum or the product of two tensors of 8-bit codes, rounded just as if each step were a node of floats.
 *
 * The operands are the result and the two sides. Along a row, a side is contiguous or one code.
 */
#include "byte_vectors.h"
#include "loops.h"

#if KERNEL_BYTE_COMBINE

static void combine_block(const nest *a, const block *b) {
    const byte_combination p = *(const byte_combination *)a->table;
    volatile float hidden = -0.f; /* as in formula.c, this keeps a product from being fused with the sum after it */
    float nothing = hidden;
    i64 columns = b->columns, left_step = b->column_step[1], right_step = b->column_step[2];
    for (i64 row = 0; row < b->rows; row++) {
        uint8_t *y = &AT(uint8_t, b, 0, row, 0);
        const uint8_t *left = &AT(uint8_t, b, 1, row, 0), *right = &AT(uint8_t, b, 2, row, 0);
        for (i64 c = 0; c < columns; c += LANES) {
            ivec first = left_step ? load_some_codes(left + c, columns - c) : (ivec){0} + *left;
            ivec second = right_step ? load_some_codes(right + c, columns - c) : (ivec){0} + *right;
            vec u = centred(first, p.a_zero, p.flip) * p.a_scale + nothing;
            vec v = centred(second, p.b_zero, p.flip) * p.b_scale + nothing;
            store_codes(y + c, to_codes((a->mode ? u * v : u + v) / p.y_scale, p.y_zero, p.flip), columns - c);
        }
    }
}

/* The mode is 1 for a product. */
KERNEL(byte_combine, nest) { return walk_task(a, task, combine_block); }

#endif
