/* Lists the places at which a contiguous mask holds, and counts them. It is one task. */
#include "kernel.h"

COMPILE_ONCE

#if KERNEL_COMPACT

KERNEL(compact, compaction) {
    (void)task;
    i64 count = 0;
    for (i64 i = 0; i < a->size; i++) {
        a->places[count] = i; /* always, since a branch on data would often be mispredicted */
        count += a->mask[i] != 0;
    }
    *a->count = count;
    return STATUS_OK;
}

#endif
