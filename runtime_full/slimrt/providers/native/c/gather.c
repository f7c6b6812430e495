/* y (outer, count, piece) from x (outer, size, piece), by indices that it checks. All are contiguous. */
#include "vector.h"

COMPILE_ONCE

#if KERNEL_GATHER

/* Single words, as along an image's last axis. Returns how many it took: it stops at a negative or a bad index. */
static __attribute__((noinline)) i64 gather_words(char *y, const char *x, const uint64_t *indices, i64 count, uint64_t size) {
    i64 i = 0;
    for (; i < count && indices[i] < size; i++) __builtin_memcpy(y + 4 * i, x + 4 * indices[i], 4);
    return i;
}

KERNEL(gather, gathering) {
    const gathering g = *a; /* a store of bytes could otherwise change any of it */
    i64 first = task * g.task_pieces, left = min(g.task_pieces, g.outer * g.count - first), bytes = g.piece_bytes;
    i64 outer = first, position = digit(&outer, g.count);
    const char *x = g.x + outer * g.size * bytes;
    for (char *to = g.y + first * bytes; left--; to += bytes) {
        if (bytes == 4 && g.index_bytes == 8) {
            i64 most = min(left, g.count - position - 1); /* the last of a row is left for the code below */
            i64 taken = gather_words(to, x, (const uint64_t *)g.indices + position, most, g.size);
            to += 4 * taken, position += taken, left -= taken;
        }
        i64 index = g.index_bytes == 8 ? ((const i64 *)g.indices)[position] : ((const int32_t *)g.indices)[position];
        if (index < 0) index += g.size;
        if ((uint64_t)index >= (uint64_t)g.size) return STATUS_BAD_INDEX;
        const char *from = x + index * bytes;
        if (__builtin_expect(bytes == 4, 1))
            __builtin_memcpy(to, from, 4);
        else if (bytes >= 4 * LANES && bytes % 4 == 0)
            copy_floats((float *)to, (const float *)from, bytes / 4);
        else
            for (i64 i = 0; i < bytes; i++) to[i] = from[i];
        if (++position == g.count) position = 0, x += g.size * bytes;
    }
    return STATUS_OK;
}

#endif
