/* Softmax of each contiguous row, or its logarithm if the mode is set. The operands are y and x, which may be one. */
#include "functions.h"
#include "loops.h"

#if KERNEL_SOFTMAX

/* Lanes past the end of the row get no weight. */
INLINE vec load_logits(const float *x, i64 count) { return load_some(x, count, -INFINITE); }

static float find_peak(const float *x, i64 count) {
    vec peaks = splat(-INFINITE);
    for (i64 i = 0; i < count; i += LANES) peaks = at_least(peaks, load_logits(x + i, count - i));
    return lane_maximum(peaks);
}

static void normalise(float *y, const float *x, float peak, i64 count) {
    vec totals = splat(0), last;
    i64 i = 0;
    for (;; i += LANES) {
        totals += last = quick_exp(load_logits(x + i, count - i) - peak);
        if (i + LANES >= count) break; /* the last vector may be partial, and is stored only once */
        store(y + i, last);
    }
    float share = 1 / lane_sum(totals);
    store_some(y + i, last * share, count - i);
    while ((i -= LANES) >= 0) store(y + i, load(y + i) * share);
}

/* One peak's term, exactly 1, stays out of the sum, where it would swallow much smaller ones. */
static void normalise_logarithms(float *y, const float *x, float peak, i64 count) {
    vec rests = splat(0), peaks = splat(0);
    for (i64 i = 0; i < count; i += LANES) {
        vec logits = load_logits(x + i, count - i) - peak;
        rests += choose(logits == 0, splat(0), quick_exp(logits));
        peaks += choose(logits == 0, splat(1), splat(0));
    }
    float rest = lane_sum(rests) + (lane_sum(peaks) - 1), total = 1 + rest;
    float logarithm = total == 1 ? rest : vec_log(splat(total))[0] * (rest / (total - 1));
    for (i64 i = 0; i < count; i += LANES) store_some(y + i, load_logits(x + i, count - i) - peak - logarithm, count - i);
}

static void softmax_rows(const nest *a, const block *b) {
    for (i64 row = 0; row < b->rows; row++) {
        float *y = &AT(float, b, 0, row, 0);
        const float *x = &AT(float, b, 1, row, 0);
        if (PART(LOGARITHM) && a->mode)
            normalise_logarithms(y, x, find_peak(x, b->columns), b->columns);
        else
            normalise(y, x, find_peak(x, b->columns), b->columns);
    }
}

KERNEL(softmax, nest) { return walk_task(a, task, softmax_rows); }

#endif
