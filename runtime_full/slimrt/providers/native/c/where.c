/* Picks each element from one of two operands. The mode is the size of an element. */
#include "loops.h"

COMPILE_ONCE

#if KERNEL_WHERE

INLINE void pick_elements(const block *b, i64 size) {
    i64 to_step = b->column_step[0], condition_step = b->column_step[1];
    i64 yes_step = b->column_step[2], no_step = b->column_step[3];
    for (i64 row = 0; row < b->rows; row++) {
        char *to = &AT(char, b, 0, row, 0);
        const char *condition = &AT(char, b, 1, row, 0), *yes = &AT(char, b, 2, row, 0), *no = &AT(char, b, 3, row, 0);
        for (i64 i = 0, count = b->columns; i < count; i++) {
            /* With masks, since a branch on data would often be mispredicted. */
            uint64_t first = 0, second = 0, mask = -(uint64_t)(condition[i * condition_step] != 0);
            __builtin_memcpy(&first, yes + i * yes_step, size);
            __builtin_memcpy(&second, no + i * no_step, size);
            second ^= (first ^ second) & mask;
            __builtin_memcpy(to + i * to_step, &second, size);
        }
    }
}

static void pick_block(const nest *a, const block *b) {
    switch (a->mode) {
    case 1: pick_elements(b, 1); break;
    case 2: pick_elements(b, 2); break;
    case 4: pick_elements(b, 4); break;
    default: pick_elements(b, 8);
    }
}

KERNEL(where, nest) { return walk_task(a, task, pick_block); }

#endif
