/* Binary search without branches. */
#pragma once

#include "kernel.h"

/* The place of the last of the sorted keys that is not above x, or else 0. */
INLINE i64 place_among(const i64 *keys, i64 size, i64 x) {
    i64 low = 0;
    for (i64 half; (half = size >> 1); size -= half) low += (keys[low + half] <= x) * half;
    return low;
}
