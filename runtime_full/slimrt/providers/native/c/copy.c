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
            for (i64 i = 0, count = least(strip, b->columns - start); i < count; i++)
                __builtin_memcpy(to + i * to_step, from + i * from_step, size);
        }
}

static void copy_block(const nest *a, const block *b) {
    i64 size = a->mode, floats = b->columns * size / 4;
    if (size >= 4 && floats >= LANES && b->column_step[0] == size) {
        if (b->column_step[1] == size) {
            for (i64 row = 0; row < b->rows; row++)
                copy_floats(&AT(float, b, 0, row, 0), &AT(float, b, 1, row, 0), floats);
            return;
        }
        if (size == 4 && b->column_step[1] == 0) {
            for (i64 row = 0; row < b->rows; row++)
                fill_floats(&AT(float, b, 0, row, 0), AT(float, b, 1, row, 0), floats);
            return;
        }
    }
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
