/* Turns exact sums of 8-bit products into results: codes if there is a `y_scale`, floats if there is an `x_scale`,
 * and otherwise int32. Each step rounds as the numpy kernels' does. */
#pragma once

#include "byte_vectors.h"
#include "codes.h"

/* What that takes for one vector of columns. */
typedef struct {
    uvec offsets, w_zeros; /* the latter as int8, like packed weights */
    vec scales, bias;
    i64 count;
} ending;

INLINE ending prepare_ending(const byte_product *a, i64 first, i64 count) {
    ending e = {.count = min(count, LANES)};
    ivec zeros = a->zero_step ? load_some_codes(a->w_zeros + first, count) : (ivec){0} + zero_point(a->w_zeros, 0, 0);
    e.w_zeros = (uvec)(zeros ^ (int)a->w_flip) - 128;
    if (a->offsets) e.offsets = load_some_bytes(a->offsets + first, 4 * count);
    if (a->bias) e.bias = (vec)load_some_bytes(a->bias + first, 4 * count);
    if (a->x_scale)
        e.scales = *a->x_scale * (a->scale_step ? (vec)load_some_bytes(a->w_scales + first, 4 * count) : splat(*a->w_scales));
    if (a->y_scale) e.scales /= *a->y_scale;
    return e;
}

INLINE void write_rows(const byte_product *a, ending e, i64 at, const uvec *sums, i64 sums_step, i64 rows) {
    i64 step = a->y_step;
    if (a->y_scale) {
        int flip = a->y_flip, zero = zero_point(a->y_zero, 0, flip);
        uint8_t *y = a->y;
        for (; rows > 0; rows--, at += step, sums += sums_step)
            store_codes(y + at, to_codes(__builtin_convertvector((ivec)(*sums + e.offsets), vec) * e.scales, zero, flip), e.count);
    } else {
        float *y = a->y;
        for (int is_scaled = a->x_scale != NULL; rows > 0; rows--, at += step, sums += sums_step) {
            uvec exact = *sums + e.offsets;
            vec scaled = __builtin_convertvector((ivec)exact, vec) * e.scales + e.bias;
            store_some_bytes(y + at, is_scaled ? (uvec)scaled : exact, 4 * e.count);
        }
    }
}

/* Writes a vector of each row, from element `at` of the result on. */
static void end_rows(const byte_product *a, const ending *e, i64 at, const uvec *sums, i64 sums_step, i64 rows) {
    if (e->count == LANES) /* with a constant count, the tests of it compile away */
        write_rows(a, (ending){e->offsets, e->w_zeros, e->scales, e->bias, LANES}, at, sums, sums_step, rows);
    else
        write_rows(a, *e, at, sums, sums_step, rows);
}
