/* Turns tuples of indices, which it checks, into offsets in a flat tensor. All is contiguous.
 *
 * The tuples lie in a nest of axes, and each one's own place adds to its offset too.
 */
#include "kernel.h"

COMPILE_ONCE

#if KERNEL_LOCATE

KERNEL(locate, location) {
    i64 columns = a->axes[a->rank - 1].size, column_step = a->axes[a->rank - 1].step;
    for (i64 i = task * a->task_count, end = min(i + a->task_count, a->count); i < end;) {
        i64 place = 0, row_end = min(end, i - i % columns + columns);
        for (i64 level = a->rank - 1, rest = i; rest; level--)
            place += digit(&rest, a->axes[level].size) * a->axes[level].step;
        for (; i < row_end; i++, place += column_step) {
            i64 offset = place;
            for (i64 k = 0; k < a->tuple; k++) {
                i64 index = a->indices[i * a->tuple + k], size = a->axes[a->rank + k].size;
                if (index < -size || index >= size) return STATUS_BAD_INDEX;
                offset += (index < 0 ? index + size : index) * a->axes[a->rank + k].step;
            }
            a->offsets[i] = offset;
        }
    }
    return STATUS_OK;
}

#endif
