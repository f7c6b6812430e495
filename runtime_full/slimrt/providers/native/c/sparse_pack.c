/* Packs contiguous 8-bit weights as sparse_steps.h says or, with no `starts`, counts the steps. A task is a strip. */
#include "sparse_steps.h"

COMPILE_ONCE

#if KERNEL_SPARSE_PACK

enum { BATCH = 256 }; /* of depths, which are sifted with no branch to mispredict */

/* Lists the depths of a batch at which the strip has weights, and returns how many there are. */
INLINE i64 sift(uint16_t *kept, const sparse_packing *a, i64 first, i64 column, i64 width) {
    i64 count = 0;
    for (i64 k = first; k < min(a->depth, first + BATCH); k++) {
        int difference = 0;
        UNROLLED for (i64 c = 0; c < width; c++) difference |= a->w[k * a->columns + column + c] ^ a->zeros[column + c];
        kept[count] = k;
        count += difference != 0;
    }
    return count;
}

KERNEL(sparse_pack, sparse_packing) {
    i64 column = task * a->width, width = min(a->width, a->columns - column), blocks = 0;
    i64 start = a->starts ? a->starts[task] : 0, end = a->starts ? a->starts[task + 1] : 0;
    fill_floats((float *)step_at(a->to, start, a->width), 0, (end - start) * (1 + a->width));
    for (i64 first = 0; first < a->depth; first += BATCH) {
        uint16_t kept[BATCH];
        i64 count = width == WIDE_STRIP     ? sift(kept, a, first, column, WIDE_STRIP)
                    : width == NARROW_STRIP ? sift(kept, a, first, column, NARROW_STRIP)
                                      : sift(kept, a, first, column, width);
        /* The room is checked, since a mapped file may have changed since the count. */
        for (i64 i = 0, block = blocks; i < count && block < 2 * (end - start); i++, block++) {
            step *to = step_at(a->to, start + block / 2, a->width);
            const uint8_t *from = a->w + kept[i] * a->columns + column;
            to->depths[block % 2] = kept[i];
            for (i64 c = 0; c < width; c++)
                to->weights[c][block % 2] = (from[c] ^ a->flip) - zero_point(a->zeros, column + c, a->flip);
        }
        blocks += count;
    }
    if (a->starts)
        a->to[task] = start, a->to[task + 1] = end;
    else
        a->to[task] = ceil_div(blocks, 2);
    return STATUS_OK;
}

#endif
