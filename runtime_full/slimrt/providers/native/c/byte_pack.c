/* Moves 8-bit weights into their packed form or, with `unpacks`, back out of it. A task is a panel. */
#include "byte_panels.h"

#if KERNEL_BYTE_PACK

/* Four steps of the depth, for `count` columns. */
INLINE void move_quad(const byte_packing *p, i64 packed, i64 plain, i64 steps, i64 count) {
    uint32_t flips = (p->flip ^ 128) * 0x01010101u;
    if (!p->unpacks && steps == 4 && p->column_step == 1 && count == PANEL_WIDTH) {
        for (int c = 0; c < PANEL_WIDTH; c += LANES) {
            uvec quads = {0};
            UNROLLED for (int k = 0; k < 4; k++) quads |= (uvec)load_codes(p->source + plain + k * p->depth_step + c) << 8 * k;
            store_bytes(p->to + packed + 4 * c, quads ^ flips);
        }
    } else if (!p->unpacks && steps == 4 && p->depth_step == 1) {
        for (i64 c = 0; c < count; c++)
            *(uint32_t *)(p->to + packed + 4 * c) = splat_quad(p->source + plain + c * p->column_step)[0] ^ flips;
    } else {
        for (i64 k = 0; k < steps; k++)
            for (i64 c = 0, at = plain + k * p->depth_step; c < count; c++, at += p->column_step)
                p->to[p->unpacks ? at : packed + 4 * c + k] = p->source[p->unpacks ? packed + 4 * c + k : at] ^ flips;
    }
}

KERNEL(byte_pack, byte_packing) {
    const byte_packing p = *a; /* a store of bytes could otherwise change any of it */
    i64 packed = task * panel_bytes(p.depth), column = digit(&task, ceil_div(p.columns, PANEL_WIDTH)) * PANEL_WIDTH;
    i64 plain = column * p.column_step, count = min(PANEL_WIDTH, p.columns - column);
    for (int level = BATCH_AXES - 1; task; level--) plain += digit(&task, p.batch[level].size) * p.batch[level].step;
    if (!p.unpacks) fill_floats((float *)(p.to + packed), 0, panel_bytes(p.depth) / 4);
    for (i64 k = 0; k < p.depth; k += 4)
        move_quad(&p, packed + k * PANEL_WIDTH, plain + k * p.depth_step, min(4, p.depth - k), count);
    for (int v = 0; v < PANEL_VECTORS && !p.unpacks; v++) {
        uint8_t *quads = p.to + packed + v * VECTOR_BYTES;
        uvec sums = {0};
        for (i64 k = 0; k < p.depth; k += 4) sums = add_dots(sums, (uvec){0} + 0x01010101, load_bytes(quads + k * PANEL_WIDTH));
        store_bytes(quads + padded_depth(p.depth) * PANEL_WIDTH, sums);
    }
    return STATUS_OK;
}

#endif
