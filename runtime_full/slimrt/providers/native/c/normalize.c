/* Layer normalisation of each contiguous row. The operands are y, x, a scale and perhaps a bias; the table
 * is epsilon. The mode says whether to take out the mean. */
#include "loops.h"
#include "vector.h"

#if KERNEL_NORMALIZE

/* The mean of x - centre, or of its square. */
INLINE float moment(const float *x, i64 count, float centre, int squared) {
    vec even = splat(0), odd = splat(0);
    for (i64 i = 0; i < count; i += LANES) {
        vec deviation = load_some(x + i, count - i, centre) - centre, sum = even;
        even = odd; /* two chains of additions overlap */
        odd = sum + (squared ? deviation * deviation : deviation);
    }
    return lane_sum(even + odd) / count;
}

static void normalize_rows(const nest *a, const block *b) {
    i64 count = b->columns;
    for (i64 row = 0; row < b->rows; row++) {
        float *y = &AT(float, b, 0, row, 0);
        const float *x = &AT(float, b, 1, row, 0), *scale = &AT(float, b, 2, row, 0);
        const float *bias = a->operands > 3 ? &AT(float, b, 3, row, 0) : NULL;
        float mean = a->mode ? moment(x, count, 0, 0) : 0;
        float factor = 1 / __builtin_sqrtf(moment(x, count, mean, 1) + *(const float *)a->table);
        for (i64 i = 0; i < count; i += LANES) {
            vec scaled = (load_some(x + i, count - i, 0) - mean) * factor * load_some(scale + i, count - i, 0);
            store_some(y + i, bias ? scaled + load_some(bias + i, count - i, 0) : scaled, count - i);
        }
    }
}

KERNEL(normalize, nest) { return walk_task(a, task, normalize_rows); }

#endif
