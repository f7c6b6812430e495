/* Softmax of each contiguous row, or its logarithm if the mode is set.
 *
 * The operands are y, x and perhaps a mask to add; the table is the scale of x.
 */
#include "functions.h"
#include "loops.h"

#if KERNEL_SOFTMAX

/* Writes the logits to y, which may be x, and returns the largest. */
INLINE float write_logits(float *y, const float *x, const float *mask, float scale, i64 count) {
    vec peaks = splat(-INFINITE);
    i64 i = 0;
    for (; i + LANES <= count; i += LANES) {
        vec logits = mask ? load(x + i) * scale + load(mask + i) : load(x + i) * scale;
        store(y + i, logits);
        peaks = at_least(peaks, logits);
    }
    float peak = lane_maximum(peaks);
    for (; i < count; i++) {
        y[i] = mask ? x[i] * scale + mask[i] : x[i] * scale;
        peak = y[i] > peak ? y[i] : peak;
    }
    return peak;
}

INLINE void normalise(float *y, float peak, i64 count) {
    i64 whole = count - count % LANES;
    vec tail = whole < count ? quick_exp(load_some(y + whole, count - whole, -INFINITE) - peak) : splat(0);
    vec totals = tail;
    for (i64 i = 0; i < whole; i += LANES) {
        vec weights = quick_exp(load(y + i) - peak);
        store(y + i, weights);
        totals += weights;
    }
    float share = 1 / lane_sum(totals);
    for (i64 i = 0; i < whole; i += LANES) store(y + i, load(y + i) * share);
    if (whole < count) store_some(y + whole, tail * share, count - whole);
}

/* One peak's term, exactly 1, stays out of the sum, where it would swallow much smaller ones. */
static void normalise_logarithms(float *y, float peak, i64 count) {
    vec rests = splat(0), peaks = splat(0);
    for (i64 i = 0; i < count; i += LANES) {
        vec logits = load_some(y + i, count - i, -INFINITE) - peak;
        rests += choose(logits == 0, splat(0), quick_exp(logits));
        peaks += choose(logits == 0, splat(1), splat(0));
    }
    float rest = lane_sum(rests) + (lane_sum(peaks) - 1), total = 1 + rest;
    float logarithm = total == 1 ? rest : vec_log(splat(total))[0] * (rest / (total - 1));
    for (i64 i = 0; i < count; i += LANES)
        store_some(y + i, load_some(y + i, count - i, 0) - peak - logarithm, count - i);
}

static void softmax_rows(const nest *a, const block *b) {
    for (i64 row = 0; row < b->rows; row++) {
        float *y = &AT(float, b, 0, row, 0);
        const float *mask = a->operands > 2 ? &AT(float, b, 2, row, 0) : NULL;
        float peak = write_logits(y, &AT(float, b, 1, row, 0), mask, *(const float *)a->table, b->columns);
        if (a->mode)
            normalise_logarithms(y, peak, b->columns);
        else
            normalise(y, peak, b->columns);
    }
}

KERNEL(softmax, nest) { return walk_task(a, task, softmax_rows); }

#endif
