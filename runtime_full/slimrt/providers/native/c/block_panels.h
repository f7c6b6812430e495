/* Weights of a few bits each, with a scale and a zero point for each block of a column. block_products.py packs them.
 *
 * A panel is BLOCK_PANEL_VECTORS wide. Each lane holds a column, in words of 32 bits whose lowest code comes first.
 */
#pragma once

#include "vector.h"

enum { VECTORS = BLOCK_PANEL_VECTORS, WIDTH = VECTORS * LANES };

typedef struct {
    const uint32_t *codes, *zero_codes;
    const float *scales, *zeros;
    i64 column, columns; /* its first, and how many are left from there */
    vec bias[VECTORS];
} panel;

typedef struct {
    i64 row, rows, column, end;
} share;

INLINE share find_share(const block_product *a, i64 task) {
    i64 task_columns = a->task_panels * WIDTH, column = digit(&task, ceil_div(a->columns, task_columns)) * task_columns;
    i64 row = task * BLOCK_TASK_ROWS;
    return (share){row, min(BLOCK_TASK_ROWS, a->rows - row), column, min(a->columns, column + task_columns)};
}

INLINE i64 column_words(const block_product *a) { return a->blocks * a->block_size * a->bits / 32; }

static panel find_panel(const block_product *a, i64 column) {
    panel p = {a->codes + column * column_words(a), .scales = a->scales + column * a->blocks};
    p.column = column, p.columns = a->columns - column;
    if (a->zeros) p.zeros = a->zeros + column * a->blocks;
    if (a->zero_codes) p.zero_codes = a->zero_codes + column * ceil_div(a->blocks * a->bits, 32);
    for (int v = 0; v < VECTORS && a->bias && v * LANES < p.columns; v++)
        p.bias[v] = load_some(a->bias + column + v * LANES, p.columns - v * LANES, 0);
    return p;
}

/* A single row takes several panels at once, each from its own stream through the task's share. */
INLINE i64 stream_columns(share s) { return ceil_div(s.end - s.column, STREAMS * WIDTH) * WIDTH; }

/* A stream that has run out repeats the first. */
static void find_streams(const block_product *a, share s, i64 first, panel *panels) {
    for (i64 i = 0, column = first; i < STREAMS; i++, column += stream_columns(s))
        panels[i] = find_panel(a, column < s.end ? column : first);
}

INLINE uvec load_words(const uint32_t *from) { return (uvec)load((const float *)from); }
INLINE vec to_floats(uvec whole) { return __builtin_convertvector((ivec)whole, vec); }
INLINE vec code_at(uvec words, int shift, int bits) { return to_floats(words >> shift & ((1 << bits) - 1)); }

INLINE vec block_scales(const panel *p, i64 block, int v) { return load(p->scales + block * WIDTH + v * LANES); }

INLINE vec block_zeros(const panel *p, i64 block, int v, int bits) {
    if (p->zero_codes) return code_at(load_words(p->zero_codes + (block * bits >> 5) * WIDTH + v * LANES), block * bits & 31, bits);
    return p->zeros ? load(p->zeros + block * WIDTH + v * LANES) : splat(1 << (bits - 1));
}

static void store_row(const block_product *a, i64 row, const panel *p, const vec *sums) {
    float *y = a->y + row * a->columns + p->column;
    for (int v = 0; v < VECTORS && v * LANES < p->columns; v++) store_some(y + v * LANES, sums[v], p->columns - v * LANES);
}
