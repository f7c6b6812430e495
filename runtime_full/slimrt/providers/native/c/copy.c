/* Copies between any two layouts. The mode is the size of an element. */
#include "loops.h"
#include "vector.h"

#if KERNEL_COPY

/* Strips this narrow keep both sides of a transposition in the cache. */
enum { STRIP = 16 };

INLINE void copy_elements(const block *b, i64 size) {
    i64 to_step = b->column_step[0], from_step = b->column_step[1];
    i64 strip = from_step > 64 ? STRIP : b->columns;
    for (i64 start = 0; start < b->columns; start += strip)
        for (i64 row = 0, rows = b->rows; row < rows; row++) {
            char *to = &AT(char, b, 0, row, start);
            const char *from = &AT(char, b, 1, row, start);
            for (i64 i = 0, count = min(strip, b->columns - start); i < count; i++)
                __builtin_memcpy(to + i * to_step, from + i * from_step, size);
        }
}

/* Through a buffer, so that each cache line is met once: at steps of a power of two, all compete for one set.
 * The last squares overlap those before them. */
INLINE void transpose_words(const block *b) {
    uint32_t square[STRIP][STRIP];
    for (i64 down = 0; down < b->rows; down += STRIP)
        for (i64 across = 0; across < b->columns; across += STRIP) {
            i64 row = min(down, b->rows - STRIP), column = min(across, b->columns - STRIP);
            for (int c = 0; c < STRIP; c++) __builtin_memcpy(square[c], &AT(char, b, 1, row, column + c), sizeof *square);
            for (int r = 0; r < STRIP; r++) {
                uint32_t *to = &AT(uint32_t, b, 0, row + r, column);
                for (int c = 0; c < STRIP; c++) to[c] = square[c][r];
            }
        }
}

/* Contiguous rows, from such rows or from one element of up to 4 bytes each. They move in chunks of `width` bytes,
 * and the last overlaps the one before it, which spares a scalar tail. */
INLINE void copy_chunks(const block *b, i64 size, int width) {
    i64 last = b->columns * size - width, moves = b->column_step[1] != 0;
    for (i64 row = 0; row < b->rows; row++) {
        char *to = &AT(char, b, 0, row, 0);
        const void *from = &AT(char, b, 1, row, 0);
        uvec filling = {0};
        if (!moves) {
            filling += size == 4 ? *(const uint32_t *)from : size == 2 ? *(const uint16_t *)from * 0x10001u : *(const uint8_t *)from * 0x1010101u;
            from = &filling;
        }
        for (i64 i = 0; i < last; i += width) __builtin_memcpy(to + i, (const char *)from + i * moves, width);
        __builtin_memcpy(to + last, (const char *)from + last * moves, width);
    }
}

static void copy_block(const nest *a, const block *b) {
    i64 size = a->mode, from_step = b->column_step[1];
    if (b->column_step[0] == size && (from_step == size || (!from_step && size <= 4))) {
        if (b->columns * size >= 4 * LANES) return copy_chunks(b, size, 4 * LANES);
        if (b->columns * size >= 16) return copy_chunks(b, size, 16);
    }
    if (!IS_COLD && size == 4 && b->column_step[0] == 4 && b->row_step[1] == 4 && min(b->rows, b->columns) >= STRIP)
        return transpose_words(b);
    block turned = {{b->data[0], b->data[1]}, b->columns, b->rows, b->column_step, b->row_step, b->verdict};
    if (b->columns < 8 && b->rows > b->columns) b = &turned; /* the longer loop goes inside */
    switch (size) {
    case 1: copy_elements(b, 1); break;
    case 2: copy_elements(b, 2); break;
    case 4: copy_elements(b, 4); break;
    default: copy_elements(b, 8);
    }
}

KERNEL(copy, nest) { return walk_task(a, task, copy_block); }

#endif
