/* Reduces one axis: either along contiguous runs, or down contiguous columns. The result is contiguous. */
#include "vector.h"

#if KERNEL_REDUCE

/* In the order of _OPERATIONS in reductions.py. */
typedef enum { SUM, SUM_OF_SQUARES, MAXIMUM, MINIMUM } operation;

/* Sums are taken in blocks, which keeps their rounding errors small and their additions independent. */
enum { BLOCK = 16 };

typedef struct {
    float *y;
    const float *x;
    struct { i64 size, step; } outer[3], reduced;
    i64 columns, operation, divisor, task_outer, task_columns;
} reduction;

INLINE float identity(operation kind) { return kind == MAXIMUM ? -INFINITE : kind == MINIMUM ? INFINITE : 0; }

INLINE vec combine(operation kind, vec a, vec b) {
    return kind == MAXIMUM ? maximum(a, b) : kind == MINIMUM ? minimum(a, b) : a + b;
}

INLINE vec include(operation kind, vec total, vec x) {
    return combine(kind, total, kind == SUM_OF_SQUARES ? x * x : x);
}

INLINE float reduce_run(operation kind, const float *x, i64 count) {
    vec total = splat(identity(kind));
    for (i64 start = 0; start < count; start += BLOCK * LANES) {
        vec part = splat(identity(kind));
        for (i64 i = start; i < least(count, start + BLOCK * LANES); i += LANES)
            part = include(kind, part, load_some(x + i, count - i, identity(kind)));
        total = combine(kind, total, part);
    }
    if (kind == SUM || kind == SUM_OF_SQUARES) return lane_sum(total);
    vec result = total;
    for (int lane = 1; lane < LANES; lane++) result = combine(kind, result, splat(total[lane]));
    return result[0];
}

INLINE void reduce_columns(operation kind, float *y, const float *x, i64 count, i64 step, i64 columns) {
    fill_floats(y, identity(kind), columns);
    for (i64 start = 0; start < count; start += BLOCK)
        for (i64 c = 0, end = least(count, start + BLOCK); c < columns; c += LANES) {
            vec part = splat(identity(kind));
            for (i64 i = start; i < end; i++) part = include(kind, part, load_some(x + i * step + c, columns - c, 0));
            store_some(y + c, combine(kind, load_some(y + c, columns - c, 0), part), columns - c);
        }
}

INLINE void reduce(operation kind, const reduction *a, float *y, const float *x, i64 columns) {
    if (a->columns == 1 && a->reduced.step == 1)
        *y = reduce_run(kind, x, a->reduced.size);
    else
        reduce_columns(kind, y, x, a->reduced.size, a->reduced.step, columns);
}

KERNEL(reduce, reduction) {
    i64 column = digit(&task, parts(a->columns, a->task_columns)) * a->task_columns, first = task * a->task_outer;
    i64 columns = least(a->task_columns, a->columns - column);
    i64 end = least(first + a->task_outer, a->outer[0].size * a->outer[1].size * a->outer[2].size);
    for (i64 index = first; index < end; index++) {
        float *y = a->y + index * a->columns + column;
        const float *x = a->x + column;
        for (i64 level = 2, rest = index; rest; level--) x += digit(&rest, a->outer[level].size) * a->outer[level].step;
        switch ((operation)a->operation) {
        case SUM: reduce(SUM, a, y, x, columns); break;
        case SUM_OF_SQUARES: reduce(SUM_OF_SQUARES, a, y, x, columns); break;
        case MAXIMUM: reduce(MAXIMUM, a, y, x, columns); break;
        case MINIMUM: reduce(MINIMUM, a, y, x, columns); break;
        }
        if (a->divisor > 1)
            for (i64 c = 0; c < columns; c++) y[c] /= a->divisor;
    }
    return OK;
}

#endif
