/* The maximum, the sum or the mean of each window.
 *
 * Where the image holds sums down its columns, `weights` says for each row how many cells they stand for.
 */
#include "window.h"

#if KERNEL_POOL

/* What hangs over the declared padding never counts. */
static i64 cells_counted(const window_axis *axis, i64 place, i64 mode) {
    i64 padding = mode == POOLING_PADDED_MEAN;
    tap_range taps = taps_within(axis, place, -padding * axis->before, axis->size + padding * axis->after);
    return max(1, taps.end - taps.first);
}

static void pool_span(const window *a, window_span span) {
    const window_axis *down = &a->down, *across = &a->across;
    i64 row_step = down->dilation * down->step, step = across->dilation * across->step;
    tap_range rows = taps_within(down, span.row, 0, down->size);
    float height = a->weights ? a->weights[span.row] : cells_counted(down, span.row, a->mode);
    for (i64 column = span.column; column < span.end; column++) {
        tap_range columns = taps_within(across, column, 0, across->size);
        i64 corner = window_start(down, span.row) * down->step + window_start(across, column) * across->step;
        float count = a->mode == POOLING_SUM ? 1 : height * cells_counted(across, column, a->mode);
        for (i64 c = 0, left = a->channels; left > 0; c += LANES, left -= LANES) {
            vec total = splat(a->mode == POOLING_MAX ? -INFINITE : 0);
            for (i64 i = rows.first; i < rows.end; i++)
                for (i64 j = columns.first; j < columns.end; j++) {
                    vec x = load_some(span.image + (corner + i * row_step + j * step + c), left, 0);
                    total = a->mode == POOLING_MAX ? maximum(total, x) : total + x;
                }
            store_some(span.y + column * a->channels + c, a->mode == POOLING_MAX ? total : total / count, left);
        }
    }
}

KERNEL(pool, window) { return slide(a, task, with, pool_span); }

#endif
