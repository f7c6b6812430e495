/* Evaluates packed 3x3 filters at Winograd's points. */
#include "winograd.h"

#if KERNEL_WINOGRAD_FILTERS

INLINE void evaluate_filter(vec first, vec middle, vec last, vec to[SPAN]) {
    to[0] = first;
    to[1] = (first + last + middle) * 0.5f, to[2] = (first + last - middle) * 0.5f;
    to[3] = last;
}

KERNEL(winograd_filters, filter_transform) {
    i64 size = a->channels * a->width, point_step = a->panels * size, first = task * a->task_panels;
    for (i64 panel = first; panel < min(a->panels, first + a->task_panels); panel++)
        /* One row of points at a time: four streams of stores suit the cache, and 16 would not. */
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
    return STATUS_OK;
}

#endif
