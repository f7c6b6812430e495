/* Transposition within each 128-bit group of some vectors, which is all that x86 shuffles quickly. */
#pragma once

#include "pairs.h"
#include "shuffles.h"

enum { GROUP_BYTES = 16, GROUP_LANES = 4, GROUPS = LANES / GROUP_LANES };

/* The indices that interleave two vectors of `n` elements, from element `i` on. */
#define ZIP_2(i, n) (i), (i) + (n), (i) + 1, (i) + 1 + (n)
#define ZIP_4(i, n) ZIP_2(i, n), ZIP_2((i) + 2, n)

#if LANES == 4
#define EACH_GROUP(zip, i, n) zip(i, n)
#elif LANES == 8
#define EACH_GROUP(zip, i, n) zip(i, n), zip((i) + (n) / 2, n)
#else
#define EACH_GROUP(zip, i, n) zip(i, n), zip((i) + (n) / 4, n), zip((i) + (n) / 2, n), zip((i) + 3 * (n) / 4, n)
#endif

/* Both interleave the low or the high halves of each group: one by 16 bits, the other by 32. */
INLINE pairs zip_halves(pairs a, pairs b, int high) {
    return high ? SHUFFLE(a, b, EACH_GROUP(ZIP_4, 4, 2 * LANES)) : SHUFFLE(a, b, EACH_GROUP(ZIP_4, 0, 2 * LANES));
}

INLINE uvec zip_lanes(uvec a, uvec b, int high) {
    return high ? SHUFFLE(a, b, EACH_GROUP(ZIP_2, 2, LANES)) : SHUFFLE(a, b, EACH_GROUP(ZIP_2, 0, LANES));
}

/* In each group, element j of vector i changes places with element i of vector j. `count` is 8 or 4. */
INLINE void transpose_groups(uvec *v, int count) {
    UNROLLED for (int round = 0; round < count / 4 + 1; round++) {
        uvec next[8];
        UNROLLED for (int i = 0; i < count; i++) {
            uvec a = v[i / 2], b = v[i / 2 + count / 2];
            next[i] = count == 8 ? (uvec)zip_halves((pairs)a, (pairs)b, i % 2) : zip_lanes(a, b, i % 2);
        }
        UNROLLED for (int i = 0; i < count; i++) v[i] = next[i];
    }
}

INLINE char *group_of(const void *vector, i64 group) { return (char *)vector + group * GROUP_BYTES; }
