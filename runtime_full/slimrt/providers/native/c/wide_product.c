/* Products of contiguous matrices of float64, or of int64. A task is one row of one result. */
#include "kernel.h"

COMPILE_ONCE

#if KERNEL_WIDE_PRODUCT

#define MULTIPLY(type)                                                                          \
    do {                                                                                        \
        type *restrict y = (type *)a->y + task * columns;                                       \
        const type *left = (const type *)a->a + task * depth;                                   \
        const type *right = (const type *)a->b + task / a->rows * depth * columns;              \
        for (i64 j = 0; j < columns; j++) y[j] = 0;                                             \
        for (i64 k = 0; k < depth; k++)                                                         \
            for (i64 j = 0; j < columns; j++) y[j] += left[k] * right[k * columns + j];         \
    } while (0)

KERNEL(wide_product, wide_multiplication) {
    i64 depth = a->depth, columns = a->columns;
    if (a->is_real) MULTIPLY(double);
    else MULTIPLY(uint64_t);
    return STATUS_OK;
}

#endif
