/* y (outer, count, piece) from x (outer, size, piece), by indices that it checks. All are contiguous. */
#include "vector.h"

COMPILE_ONCE

#if KERNEL_GATHER

KERNEL(gather, gathering) {
    i64 first = task * a->task_pieces, end = min(first + a->task_pieces, a->outer * a->count);
    i64 outer = first, position = digit(&outer, a->count), bytes = a->piece_bytes;
    for (i64 piece = first; piece < end; piece++) {
        i64 index = a->index_bytes == 8 ? ((const i64 *)a->indices)[position] : ((const int32_t *)a->indices)[position];
        if (index < -a->size || index >= a->size) return STATUS_BAD_INDEX;
        char *to = a->y + piece * bytes;
        const char *from = a->x + (outer * a->size + (index < 0 ? index + a->size : index)) * bytes;
        if (bytes == 4)
            __builtin_memcpy(to, from, 4);
        else if (bytes >= 4 * LANES && bytes % 4 == 0)
            copy_floats((float *)to, (const float *)from, bytes / 4);
        else
            for (i64 i = 0; i < bytes; i++) to[i] = from[i];
        if (++position == a->count) position = 0, outer++;
    }
    return STATUS_OK;
}

#endif
