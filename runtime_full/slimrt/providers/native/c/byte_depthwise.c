/* Convolution of each channel of 8-bit codes with a filter of its own. The weights are (taps down, taps across, channels).
 *
 * The image is padded, and further on the right for whole tiles and vectors. The rows of the product are its images
 * and its places down and across. The sums are floats, which hold those of BYTE_MAX_TAPS products exactly.
 */
#include "byte_results.h"

#if KERNEL_BYTE_DEPTHWISE

enum { TILE = BYTE_DEPTHWISE_TILE };

/* One vector of channels at TILE places in a row. Each cell is loaded once for all the taps that use it. */
INLINE void filter_tile(const byte_product *a, uvec *result, const uint8_t *x, const vec *filter, int taps, int stride) {
    int flip = a->x_flip, zero = zero_point(a->x_zero, 0, flip);
    i64 step = stride ? a->taps[1].step : a->rows[2].step;
    vec sums[TILE] = {0};
    for (i64 down = 0; down < a->taps[0].size; down++)
        for (i64 across = 0; across < a->taps[1].size; across += taps, filter += taps) {
            const uint8_t *at = x + down * a->taps[0].step + across * a->taps[1].step;
            const int apart = stride ? stride : 1;
            UNROLLED for (int cell = 0; cell < (TILE - 1) * apart + taps; cell++, at += step) {
                vec value = centred(load_codes(at), zero, flip);
                UNROLLED for (int tap = 0; tap < taps; tap++)
                    if (cell >= tap && (cell - tap) % apart == 0 && (cell - tap) / apart < TILE)
                        sums[(cell - tap) / apart] += value * filter[tap];
            }
        }
    UNROLLED for (int place = 0; place < TILE; place++) result[place] = (uvec)__builtin_convertvector(sums[place], ivec);
}

static __attribute__((noinline)) void filter_any_tile(const byte_product *a, uvec *sums, const uint8_t *x, const vec *filter) {
    i64 taps = a->taps[1].size, step = a->taps[1].step, stride = a->rows[2].step;
    if (taps == 3 && stride == step) filter_tile(a, sums, x, filter, 3, 1);
    else if (taps == 3 && stride == 2 * step) filter_tile(a, sums, x, filter, 3, 2);
    else if (taps == 5 && stride == step) filter_tile(a, sums, x, filter, 5, 1);
    else filter_tile(a, sums, x, filter, 1, 0); /* no stride: a tap at a time */
}

KERNEL(byte_depthwise, byte_product) {
    i64 height = a->rows[1].size, width = a->rows[2].size, channels = a->columns;
    i64 first = task * a->task_rows, end = min(first + a->task_rows, a->rows[0].size * height);
    for (i64 c = 0; c < channels; c += LANES) {
        ending e = prepare_ending(a, c, channels - c);
        vec filter[BYTE_MAX_TAPS];
        for (i64 tap = 0; tap < a->taps[0].size * a->taps[1].size; tap++) {
            ivec codes = load_some_codes(a->w + tap * channels + c, e.count) ^ (int)a->w_flip;
            filter[tap] = __builtin_convertvector(codes - 128 - (ivec)e.w_zeros, vec);
        }
        for (i64 row = first; row < end; row++) {
            const uint8_t *x = a->x + row / height * a->rows[0].step + row % height * a->rows[1].step + c;
            for (i64 place = 0; place < width; place += TILE) {
                uvec sums[TILE];
                filter_any_tile(a, sums, x + place * a->rows[2].step, filter);
                end_rows(a, &e, (row * width + place) * channels + c, sums, 1, min(TILE, width - place));
            }
        }
    }
    finish_tile(with, first * width, (end - first) * width, 0, channels);
    return STATUS_OK;
}

#endif
