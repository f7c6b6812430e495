/* Convolution of each channel with a filter of its own. The weights are (taps down, taps across, channels). */
#include "window.h"

#if KERNEL_DEPTHWISE

enum { TILE = 8, MAX_TAPS = 7 };

/* One vector of channels at up to TILE places in a row. Each cell is loaded once for all the taps that use it.
 * Bit i of `inside` says whether cell i lies in the image. */
INLINE void filter_tile(const window *a, float *y, const float *image, i64 corner, const float *weights, vec bias,
                        i64 rows, i64 places, uint32_t inside, int taps, int stride) {
    i64 channels = a->channels, step = a->across.step, row_step = a->down.dilation * a->down.step;
    vec sums[TILE], filter[MAX_TAPS];
    UNROLLED for (int place = 0; place < TILE; place++) sums[place] = bias;
    for (; rows > 0; rows--, corner += row_step) {
        UNROLLED for (int tap = 0; tap < taps; tap++, weights += channels) filter[tap] = load(weights);
        i64 at = corner;
        UNROLLED for (int cell = 0; cell < (TILE - 1) * stride + taps; cell++, at += step) {
            if (__builtin_expect(!(inside >> cell & 1), 0)) continue;
            vec x = load(image + at);
            UNROLLED for (int tap = 0; tap < taps; tap++)
                if (cell >= tap && (cell - tap) % stride == 0 && (cell - tap) / stride < TILE)
                    sums[(cell - tap) / stride] += x * filter[tap];
        }
    }
    UNROLLED for (int place = 0; place < TILE; place++, y += channels)
        if (place < places) store(y, sums[place]);
}

INLINE void filter_tiles(const window *a, window_span span, int taps, int stride) {
    const int cells = (TILE - 1) * stride + taps;
    i64 channels = a->channels;
    tap_range rows = taps_within(&a->down, span.row, 0, a->down.size);
    i64 top = (window_start(&a->down, span.row) + rows.first * a->down.dilation) * a->down.step;
    const float *weights = a->weights + min(rows.first, a->down.taps) * taps * channels;
    for (i64 column = span.column; column < span.end; column += TILE) {
        i64 left = window_start(&a->across, column), places = span.end - column;
        i64 first = min(cells, max(0, -left)), end = min(cells, max(0, a->across.size - left));
        uint32_t inside = ((1u << end) - 1) >> first << first;
        for (i64 next = 0; next < channels; next += LANES) {
            i64 c = min(next, channels - LANES); /* the last vector overlaps the one before it */
            float *y = span.y + column * channels + c;
            vec bias = a->bias ? load(a->bias + c) : splat(0);
            i64 corner = top + left * a->across.step + c, count = rows.end - rows.first;
            if (!IS_COLD && end - first == cells && places >= TILE) /* with constants, the tests compile away */
                filter_tile(a, y, span.image, corner, weights + c, bias, count, TILE, ~0u, taps, stride);
            else
                filter_tile(a, y, span.image, corner, weights + c, bias, count, places, inside, taps, stride);
        }
    }
}

static void filter_places(const window *a, window_span span) {
    const window_axis *down = &a->down, *across = &a->across;
    tap_range rows = taps_within(down, span.row, 0, down->size);
    for (i64 column = span.column; column < span.end; column++) {
        tap_range columns = taps_within(across, column, 0, across->size);
        i64 corner = window_start(down, span.row) * down->step + window_start(across, column) * across->step;
        for (i64 c = 0, left = a->channels; left > 0; c += LANES, left -= LANES) {
            vec sum = a->bias ? load_some(a->bias + c, left, 0) : splat(0);
            for (i64 i = rows.first; i < rows.end; i++)
                for (i64 j = columns.first; j < columns.end; j++) {
                    i64 cell = corner + i * down->dilation * down->step + j * across->dilation * across->step;
                    vec weight = load_some(a->weights + (i * across->taps + j) * a->channels + c, left, 0);
                    sum += load_some(span.image + cell + c, left, 0) * weight;
                }
            store_some(span.y + column * a->channels + c, sum, left);
        }
    }
}

static void filter_span(const window *a, window_span span) {
    i64 taps = a->across.taps, stride = a->across.stride;
    if (a->channels < LANES || a->across.dilation > 1) filter_places(a, span);
    else if (PART(TAPS_3_STRIDE_1) && taps == 3 && stride == 1) filter_tiles(a, span, 3, 1);
    else if (PART(TAPS_3_STRIDE_2) && taps == 3 && stride == 2) filter_tiles(a, span, 3, 2);
    else if (PART(TAPS_5_STRIDE_1) && taps == 5 && stride == 1) filter_tiles(a, span, 5, 1);
    else if (PART(TAPS_5_STRIDE_2) && taps == 5 && stride == 2) filter_tiles(a, span, 5, 2);
    else if (PART(TAPS_7_STRIDE_1) && taps == 7 && stride == 1) filter_tiles(a, span, 7, 1);
    else filter_places(a, span);
}

KERNEL(depthwise, window) { return slide(a, task, with, filter_span); }

#endif
