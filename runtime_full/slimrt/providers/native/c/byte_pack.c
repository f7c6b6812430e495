/* Moves 8-bit weights into their packed form or, with `unpacks`, back out of it. A task is a panel. */
#include "byte_panels.h"

#if KERNEL_BYTE_PACK

typedef struct {
    uint8_t *to;
    const uint8_t *from;
    i64 depth, depth_step, columns, column_step, flip, unpacks;
} byte_packing;

KERNEL(byte_pack, byte_packing) {
    const byte_packing p = *a; /* a store of bytes could otherwise change any of it */
    i64 panel_size = parts(p.depth, 4) * 4 * PANEL_WIDTH, count = least(PANEL_WIDTH, p.columns - task * PANEL_WIDTH);
    if (!p.unpacks) fill_floats((float *)(p.to + task * panel_size), 0, panel_size / 4);
    for (i64 k = 0; k < p.depth; k++) {
        i64 packed = task * panel_size + place_in_panel(k, 0);
        i64 plain = k * p.depth_step + task * PANEL_WIDTH * p.column_step;
        for (i64 c = 0; c < count; c++, packed += 4, plain += p.column_step)
            p.to[p.unpacks ? plain : packed] = p.from[p.unpacks ? packed : plain] ^ p.flip ^ 128;
    }
    return OK;
}

#endif
