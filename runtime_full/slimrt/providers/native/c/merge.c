/* As scatter.c, but each update is combined with what is there. All are float64, or all are int64. */
#include "double_functions.h"

COMPILE_ONCE

#if KERNEL_MERGE

static double merge_reals(double x, double y, merger kind) {
    return kind == MERGER_ADD ? x + y : kind == MERGER_MUL ? x * y : kind == MERGER_MAX ? larger(x, y) : smaller(x, y);
}

static i64 merge_integers(i64 x, i64 y, merger kind) {
    if (kind == MERGER_ADD || kind == MERGER_MUL) return kind == MERGER_ADD ? (uint64_t)x + y : (uint64_t)x * y;
    return kind == MERGER_MAX ? max(x, y) : min(x, y);
}

KERNEL(merge, merging) {
    (void)task;
    double *reals = a->y;
    i64 *integers = a->y;
    for (i64 piece = 0, from = 0; piece < a->count; piece++) {
        i64 index = a->indices[piece];
        if (index < 0 || index >= a->size) return STATUS_BAD_INDEX;
        for (i64 to = index * a->piece, end = to + a->piece; to < end; to++, from++)
            if (a->is_real) reals[to] = merge_reals(reals[to], ((const double *)a->updates)[from], a->operation);
            else integers[to] = merge_integers(integers[to], ((const i64 *)a->updates)[from], a->operation);
    }
    return STATUS_OK;
}

#endif
