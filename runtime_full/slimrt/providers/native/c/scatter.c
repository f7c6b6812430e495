/* Writes pieces into y (size, piece), at indices that it checks. It is one task, so that the last write wins. */
#include "kernel.h"

COMPILE_ONCE

#if KERNEL_SCATTER

KERNEL(scatter, scattering) {
    (void)task;
    for (i64 piece = 0, bytes = a->piece_bytes; piece < a->count; piece++) {
        i64 index = a->indices[piece], i = 0;
        if (index < 0 || index >= a->size) return STATUS_BAD_INDEX;
        char *to = a->y + index * bytes;
        const char *from = a->updates + piece * bytes;
        for (; a->adds && i < bytes; i += 4) *(float *)(to + i) += *(const float *)(from + i);
        for (; i + 4 <= bytes; i += 4) __builtin_memcpy(to + i, from + i, 4);
        for (; i < bytes; i++) to[i] = from[i];
    }
    return STATUS_OK;
}

#endif
