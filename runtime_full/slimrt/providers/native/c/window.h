/* A window that slides over channels-last images, as windows.py describes it. The result is contiguous. */
#pragma once

#include "vector.h"

/* Part of one row of the result. */
typedef struct {
    float *y;
    const float *image;
    i64 row, column, end;
} window_span;

typedef struct {
    i64 first, end;
} tap_range;

INLINE i64 window_start(const window_axis *axis, i64 place) { return place * axis->stride - axis->before; }

/* The taps of the window at `place` that fall on the cells from `low` up to `high`. */
INLINE tap_range taps_within(const window_axis *axis, i64 place, i64 low, i64 high) {
    i64 start = window_start(axis, place);
    tap_range taps = {0, axis->taps};
    if (start < low) taps.first = ceil_div(low - start, axis->dilation);
    if (start + (axis->taps - 1) * axis->dilation >= high) taps.end = ceil_div(max(0, high - start), axis->dilation);
    return taps;
}

INLINE status slide(const window *a, i64 task, const context *with, void work(const window *, window_span)) {
    i64 width = a->across.count, column = digit(&task, ceil_div(width, a->task_columns)) * a->task_columns;
    i64 end = min(width, column + a->task_columns), first = task * a->task_rows;
    for (i64 row = first; row < min(first + a->task_rows, a->images * a->down.count); row++) {
        const float *image = a->x + row / a->down.count * a->image_step;
        work(a, (window_span){a->y + row * width * a->channels, image, row % a->down.count, column, end});
        finish_tile(with, row * width + column, end - column, 0, a->channels);
    }
    return STATUS_OK;
}
