/* Gathers from a table that is quantised in blocks, and expands only what it gathers. A task is one piece.
 *
 * To the indices the table is (outer, size, piece), and to the blocks it is (any, length, inner).
 * An index out of range gives zeros, as in onnxruntime.
 */
#include "kernel.h"

COMPILE_ONCE

#if KERNEL_BLOCK_GATHER

/* `flip` makes a signed code unsigned. */
INLINE int code_at(const uint8_t *codes, i64 place, int bits, int flip) {
    return (codes[place * bits >> 3] >> (place * bits & 7) & ((1 << bits) - 1)) ^ flip;
}

KERNEL(block_gather, block_gathering) {
    i64 outer = task, position = digit(&outer, a->count), piece = a->piece;
    i64 index = a->index_bytes == 8 ? ((const i64 *)a->indices)[position] : ((const int32_t *)a->indices)[position];
    float *y = a->y + task * piece;
    if (index < -a->size || index >= a->size) {
        for (i64 i = 0; i < piece; i++) y[i] = 0;
        return STATUS_OK;
    }
    i64 first = (outer * a->size + (index < 0 ? index + a->size : index)) * piece;
    for (i64 i = 0; i < piece;) {
        i64 line = first + i, across = digit(&line, a->inner), along = digit(&line, a->length), block = along / a->block_size;
        float scale = a->scales[(line * ceil_div(a->length, a->block_size) + block) * a->inner + across];
        int zero = a->zeros ? code_at(a->zeros, (line * a->line_zeros + block) * a->inner + across, a->bits, a->flip) : a->zero;
        i64 alike = a->inner > 1 ? 1 : min((block + 1) * a->block_size, a->length) - along;
        for (i64 end = min(piece, i + alike); i < end; i++) y[i] = (code_at(a->codes, first + i, a->bits, a->flip) - zero) * scale;
    }
    return STATUS_OK;
}

#endif
