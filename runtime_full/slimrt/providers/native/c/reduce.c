/* Reduces one axis: either along contiguous runs, or down contiguous columns. The result is contiguous. */
#include "shuffles.h"

#if KERNEL_REDUCE

/* Sums are taken in blocks, which keeps their rounding errors small and their additions independent. */
enum { BLOCK = 16 };

INLINE float identity(reducer kind) { return kind == REDUCER_MAX ? -INFINITE : kind == REDUCER_MIN ? INFINITE : 0; }

INLINE vec combine(reducer kind, vec a, vec b) {
    return kind == REDUCER_MAX ? maximum(a, b) : kind == REDUCER_MIN ? minimum(a, b) : a + b;
}

#define FOLD(next)                                    \
    for (i64 i = 0; i < count; i++) {                 \
        vec x = load_some(from + i * step, lanes, 0); \
        part = next;                                  \
    }                                                 \
    break

/* Reduces `count` vectors, of which only the first `lanes` numbers exist, to one. */
INLINE vec fold(reducer kind, const float *from, i64 count, i64 step, i64 lanes) {
    vec part = splat(identity(kind));
    switch (kind) {
    case REDUCER_SUM: FOLD(part + x);
    case REDUCER_SUM_SQUARE: FOLD(part + x * x);
    case REDUCER_MAX: FOLD(maximum(part, x));
    case REDUCER_MIN: FOLD(minimum(part, x));
    }
    return part;
}

INLINE float reduce_run(reducer kind, const float *x, i64 count) {
    i64 vectors = count / LANES;
    vec total = load_few(x + vectors * LANES, count % LANES, identity(kind));
    if (kind == REDUCER_SUM_SQUARE) total *= total;
    for (i64 start = 0; start < vectors; start += BLOCK)
        total = combine(kind, total, fold(kind, x + start * LANES, min(BLOCK, vectors - start), LANES, LANES));
    if (kind == REDUCER_SUM || kind == REDUCER_SUM_SQUARE) return lane_sum(total);
    for (int width = LANES; width > 1; width /= 2) total = combine(kind, even_lanes(total, total), odd_lanes(total, total));
    return total[0];
}

INLINE void reduce_columns(reducer kind, float *y, const float *x, i64 count, i64 step, i64 columns) {
    for (i64 start = 0; start < count; start += BLOCK)
        for (i64 c = 0, left = columns; left > 0; c += LANES, left -= LANES) {
            vec part = fold(kind, x + start * step + c, min(BLOCK, count - start), step, left);
            store_some(y + c, start ? combine(kind, load_some(y + c, left, 0), part) : part, left);
        }
}

KERNEL(reduce, reduction) {
    i64 column = digit(&task, ceil_div(a->columns, a->task_columns)) * a->task_columns, first = task * a->task_outer;
    i64 columns = min(a->task_columns, a->columns - column);
    i64 end = min(first + a->task_outer, a->outer[0].size * a->outer[1].size * a->outer[2].size);
    for (i64 index = first; index < end; index++) {
        float *y = a->y + index * a->columns + column;
        const float *x = a->x + column;
        for (i64 level = 2, rest = index; rest; level--) x += digit(&rest, a->outer[level].size) * a->outer[level].step;
        if (a->columns == 1 && a->reduced.step == 1)
            *y = reduce_run(a->operation, x, a->reduced.size);
        else
            reduce_columns(a->operation, y, x, a->reduced.size, a->reduced.step, columns);
        if (a->divisor > 1)
            for (i64 c = 0; c < columns; c++) y[c] /= a->divisor;
    }
    return STATUS_OK;
}

#endif
