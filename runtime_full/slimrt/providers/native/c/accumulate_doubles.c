/* As accumulate.c, for float64. */
#include "double_functions.h"
#include "loops.h"

COMPILE_ONCE

#if KERNEL_ACCUMULATE_DOUBLES

/* The logarithm of e^x + e^y. Equal infinities have no difference. */
static double log_add_exp(double x, double y) {
    return larger(x, y) + logarithm_of_one_plus(x == y ? 1 : exponential(-size_of(x - y)));
}

#define RUNNING(next)                                           \
    for (i64 i = 1; i < b->columns; i++) y[i] = so_far = next; \
    break

static void accumulate_block(const nest *a, const block *b) {
    for (i64 row = 0; row < b->rows; row++) {
        double *y = &AT(double, b, 0, row, 0), *x = &AT(double, b, 1, row, 0), so_far = y[0] = x[0];
        switch ((double_scan)a->mode) {
        case DOUBLE_SCAN_SUM: RUNNING(so_far + x[i]);
        case DOUBLE_SCAN_PROD: RUNNING(so_far * x[i]);
        case DOUBLE_SCAN_MAX: RUNNING(larger(so_far, x[i]));
        case DOUBLE_SCAN_MIN: RUNNING(smaller(so_far, x[i]));
        case DOUBLE_SCAN_LOG_SUM_EXP: RUNNING(log_add_exp(so_far, x[i]));
        }
    }
}

KERNEL(accumulate_doubles, nest) { return walk_task(a, task, accumulate_block); }

#endif
