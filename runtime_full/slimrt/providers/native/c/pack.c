/* Lays the right side of a matrix product out as gemm reads it: panels of columns, the last one padded. */
#include "vector.h"

#if KERNEL_PACK

static void pack_panel(const packing *a, i64 index) {
    i64 depth = a->depth.size, width = a->width, depth_step = a->depth.step, step = a->columns.step;
    float *to = a->packed + index * depth * width;
    i64 column = digit(&index, ceil_div(a->columns.size, width)) * width;
    i64 count = min(width, a->columns.size - column);
    const float *from = a->w + column * step;
    for (int level = 2; index; level--) from += digit(&index, a->batch[level].size) * a->batch[level].step;

    for (i64 k = 0; k < depth; k++, to += width, from += depth_step) {
        if (count < width) fill_floats(to, 0, width);
        if (step == 1)
            copy_floats(to, from, count);
        else
            for (i64 c = 0; c < count; c++) to[c] = from[c * step];
    }
}

KERNEL(pack, packing) {
    i64 first = task * a->task_panels;
    for (i64 index = first; index < min(a->all_panels, first + a->task_panels); index++) pack_panel(a, index);
    return STATUS_OK;
}

#endif
