/* Moving numbers between the lanes of vectors. */
#pragma once

#include "vector.h"

#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (__typeof__(a)){__VA_ARGS__})
#endif

#define ALTERNATE_4(i) (i), (i) + 2, (i) + 4, (i) + 6
#if LANES == 4
#define ALTERNATE(i) ALTERNATE_4(i)
#elif LANES == 8
#define ALTERNATE(i) ALTERNATE_4(i), ALTERNATE_4((i) + 8)
#else
#define ALTERNATE(i) ALTERNATE_4(i), ALTERNATE_4((i) + 8), ALTERNATE_4((i) + 16), ALTERNATE_4((i) + 24)
#endif

/* Both take every other lane of `a`, and then of `b`. */
INLINE vec even_lanes(vec a, vec b) { return (vec)SHUFFLE((ivec)a, (ivec)b, ALTERNATE(0)); }
INLINE vec odd_lanes(vec a, vec b) { return (vec)SHUFFLE((ivec)a, (ivec)b, ALTERNATE(1)); }

/* Lane i is the sum of the lanes of v[i], for LANES vectors, which it overwrites. */
INLINE vec lane_sums(vec *v) {
    UNROLLED for (int count = LANES / 2; count; count /= 2)
        UNROLLED for (int i = 0; i < count; i++)
            v[i] = even_lanes(v[2 * i], v[2 * i + 1]) + odd_lanes(v[2 * i], v[2 * i + 1]);
    return v[0];
}

/* Lane j of v[i] changes places with lane i of v[j], for LANES vectors. */
INLINE void transpose(vec *v) {
    vec now[LANES], next[LANES];
    UNROLLED for (int i = 0; i < LANES; i++) now[i] = v[i];
    for (int round = 1; round < LANES; round *= 2) {
        UNROLLED for (int i = 0; i < LANES / 2; i++) {
            next[i] = even_lanes(now[2 * i], now[2 * i + 1]);
            next[i + LANES / 2] = odd_lanes(now[2 * i], now[2 * i + 1]);
        }
        UNROLLED for (int i = 0; i < LANES; i++) now[i] = next[i];
    }
    UNROLLED for (int i = 0; i < LANES; i++) v[i] = now[i];
}
