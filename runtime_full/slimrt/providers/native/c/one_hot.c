/* y (count, width): zeros, but for a 1 at each row's position. A position outside the row sets none. */
#include "kernel.h"

COMPILE_ONCE

#if KERNEL_ONE_HOT

KERNEL(one_hot, marking) {
    i64 first = task * a->task_count, end = min(a->count, first + a->task_count), width = a->width;
    for (i64 cell = first * width; cell < end * width; cell++) a->y[cell] = 0;
    for (i64 i = first; i < end; i++)
        if ((uint64_t)a->positions[i] < (uint64_t)width) a->y[i * width + a->positions[i]] = 1;
    return STATUS_OK;
}

#endif
