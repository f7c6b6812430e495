/* The greatest 8-bit code in each window. The mode is the flip, and the floats of the arguments are codes. */
#include "byte_vectors.h"
#include "window.h"

#if KERNEL_BYTE_POOL

KERNEL(byte_pool, window) {
    const window_axis down = a->down, across = a->across;
    i64 channels = a->channels, column = digit(&task, ceil_div(across.count, a->task_columns)) * a->task_columns;
    i64 end = min(across.count, column + a->task_columns), first = task * a->task_rows;
    uint32_t flips = a->mode * 0x01010101u;
    for (i64 row = first; row < min(first + a->task_rows, a->images * down.count); row++) {
        const uint8_t *image = (const uint8_t *)a->x + row / down.count * a->image_step;
        tap_range rows = taps_within(&down, row % down.count, 0, down.size);
        for (i64 place = column; place < end; place++) {
            tap_range columns = taps_within(&across, place, 0, across.size);
            i64 corner = window_start(&down, row % down.count) * down.step + window_start(&across, place) * across.step;
            for (i64 c = 0; c < channels; c += VECTOR_BYTES) {
                bytes best = {0};
                for (i64 i = rows.first; i < rows.end; i++)
                    for (i64 j = columns.first; j < columns.end; j++) {
                        i64 cell = corner + i * down.dilation * down.step + j * across.dilation * across.step;
                        bytes codes = (bytes)(load_some_bytes(image + (cell + c), channels - c) ^ flips);
                        best ^= (best ^ codes) & (bytes)(codes > best);
                    }
                store_some_bytes((uint8_t *)a->y + (row * across.count + place) * channels + c, (uvec)best ^ flips, channels - c);
            }
        }
    }
    return STATUS_OK;
}

#endif
