/* The entry for each number among sorted keys. One that is not there gets `absent`, or fails if that is negative. */
#include "search.h"

COMPILE_ONCE

#if KERNEL_SEARCH

KERNEL(search, searching) {
    for (i64 i = task * a->task_count; i < min(a->count, (task + 1) * a->task_count); i++) {
        i64 place = place_among(a->keys, a->size, a->x[i]);
        a->y[i] = a->keys[place] == a->x[i] ? a->entries[place] : a->absent;
        if (a->y[i] < 0) return STATUS_BAD_CATEGORY;
    }
    return STATUS_OK;
}

#endif
