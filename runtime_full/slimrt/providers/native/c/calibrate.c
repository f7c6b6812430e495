/* The scale and the zero point that spread contiguous floats, and zero, over uint8. It is one task. */
#include "vector.h"

#if KERNEL_CALIBRATE

enum { CHAINS = 4 }; /* of comparisons that do not wait for each other */

KERNEL(calibrate, calibration) {
    (void)task;
    vec lows[CHAINS] = {0}, highs[CHAINS] = {0};
    i64 i = 0;
    for (; i + CHAINS * LANES <= a->count; i += CHAINS * LANES)
        UNROLLED for (int c = 0; c < CHAINS; c++) {
            vec x = load(a->x + i + c * LANES);
            lows[c] = at_most(lows[c], x), highs[c] = at_least(highs[c], x);
        }
    UNROLLED for (int c = 0; c < CHAINS; c++, i += LANES) {
        vec x = i < a->count ? load_some(a->x + i, a->count - i, 0) : splat(0);
        lows[0] = at_most(at_most(lows[0], lows[c]), x), highs[0] = at_least(at_least(highs[0], highs[c]), x);
    }
    float below = lane_maximum(-lows[0]), span = lane_maximum(highs[0]) + below;
    *a->scale = span > 0 ? span / 255 : 1;
    float zero = vec_round(splat(below / *a->scale))[0];
    *a->zero = zero < 255 ? zero : 255;
    return STATUS_OK;
}

#endif
