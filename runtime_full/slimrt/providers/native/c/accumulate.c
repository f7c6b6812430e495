/* Running sums, products, maxima or minima along contiguous rows. The mode is the operation. */
#include "loops.h"

#if KERNEL_ACCUMULATE

/* In the order of _OPERATIONS in cumulative.py. All but the first two are on int64. */
typedef enum { FLOAT_SUM, FLOAT_PRODUCT, SUM, PRODUCT, MAXIMUM, MINIMUM } operation;

#define RUNNING(type, next)                                                   \
    for (i64 row = 0, count = b->columns; row < b->rows; row++) {             \
        type *y = &AT(type, b, 0, row, 0), *x = &AT(type, b, 1, row, 0), so_far = y[0] = x[0]; \
        for (i64 i = 1; i < count; i++) y[i] = so_far = next;                 \
    }                                                                         \
    break

static void accumulate_block(const nest *a, const block *b) {
    switch ((operation)a->mode) {
    case FLOAT_SUM: RUNNING(float, so_far + x[i]);
    case FLOAT_PRODUCT: RUNNING(float, so_far * x[i]);
    case SUM: RUNNING(uint64_t, so_far + x[i]);
    case PRODUCT: RUNNING(uint64_t, so_far * x[i]);
    case MAXIMUM: RUNNING(i64, most(so_far, x[i]));
    case MINIMUM: RUNNING(i64, least(so_far, x[i]));
    }
}

KERNEL(accumulate, nest) { return walk_task(a, task, accumulate_block); }

#endif
