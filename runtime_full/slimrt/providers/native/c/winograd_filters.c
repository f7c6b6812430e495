/* Evaluates packed 3x3 filters at Winograd's points. */
#include "winograd.h"

#if KERNEL_WINOGRAD_FILTERS

INLINE void evaluate_filter(vec first, vec middle, vec last, vec to[SPAN]) {
    const float for_a = 1 / (2 * A * A * (A * A - B * B)), for_b = 1 / (2 * B * B * (B * B - A * A));
    vec even_a = (first + A * A * last) * for_a, even_b = (first + B * B * last) * for_b;
    to[0] = first * (1 / (A * A * B * B));
    to[1] = even_a + middle * (A * for_a), to[2] = even_a - middle * (A * for_a);
    to[3] = even_b + middle * (B * for_b), to[4] = even_b - middle * (B * for_b);
    to[5] = last;
}

typedef struct {
    float *points;        /* (36, panels, channels, width) */
    const float *filters; /* (panels, 3, 3, channels, width) */
    i64 panels, channels, width, task_panels;
} filter_transform;

KERNEL(winograd_filters, filter_transform) {
    i64 size = a->channels * a->width, point_step = a->panels * size, first = task * a->task_panels;
    for (i64 panel = first; panel < least(a->panels, first + a->task_panels); panel++)
        /* One row of points at a time: six streams of stores suit the cache, and 36 would not. */
        UNROLLED for (int row = 0; row < SPAN; row++)
            for (i64 i = 0; i < size; i += LANES) {
                const float *taps = a->filters + 9 * panel * size + i;
                vec columns[3][SPAN], points[SPAN];
                UNROLLED for (int j = 0; j < 3; j++, taps += size)
                    evaluate_filter(load(taps), load(taps + 3 * size), load(taps + 6 * size), columns[j]);
                evaluate_filter(columns[0][row], columns[1][row], columns[2][row], points);
                UNROLLED for (int j = 0; j < SPAN; j++)
                    store(a->points + (row * SPAN + j) * point_step + panel * size + i, points[j]);
            }
    return OK;
}

#endif
