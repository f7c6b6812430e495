/* Running sums, products, maxima or minima along contiguous rows. The mode is the operation. */
#include "loops.h"

COMPILE_ONCE

#if KERNEL_ACCUMULATE

/* In the order of _OPERATIONS in cumulative.py. All but the first two are on int64. */

#define RUNNING(type, next)                                                   \
    for (i64 row = 0, count = b->columns; row < b->rows; row++) {             \
        type *y = &AT(type, b, 0, row, 0), *x = &AT(type, b, 1, row, 0), so_far = y[0] = x[0]; \
        for (i64 i = 1; i < count; i++) y[i] = so_far = next;                 \
    }                                                                         \
    break

static void accumulate_block(const nest *a, const block *b) {
    switch ((scan)a->mode) {
    case SCAN_FLOAT_SUM: RUNNING(float, so_far + x[i]);
    case SCAN_FLOAT_PROD: RUNNING(float, so_far * x[i]);
    case SCAN_SUM: RUNNING(uint64_t, so_far + x[i]);
    case SCAN_PROD: RUNNING(uint64_t, so_far * x[i]);
    case SCAN_MAX: RUNNING(i64, max(so_far, x[i]));
    case SCAN_MIN: RUNNING(i64, min(so_far, x[i]));
    }
}

KERNEL(accumulate, nest) { return walk_task(a, task, accumulate_block); }

#endif
