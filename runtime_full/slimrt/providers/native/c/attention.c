/* y = softmax(queries keys * scale + mask) values, a block of keys at a time, so that memory is linear in their count.
 *
 * Keys and values are read where they lie. A task is a tile of the queries that share them. Its queries go in the
 * lanes of vectors, so that keys and values may have any strides, and no sum crosses lanes. A few queries, as in
 * decoding, would leave most lanes idle: those go one by one, with features in the lanes.
 */
#include "functions.h"
#include "shuffles.h"

#if KERNEL_ATTENTION

enum { TILE = ATTENTION_VECTORS * LANES, FEW = LANES / 2 + 1, STRIP = REGISTERS < 16 ? 2 : REGISTERS / 4 };
enum { BLOCK = 64, LONG_BLOCK = 256 }; /* of keys, for many queries and for a few */
_Static_assert(BLOCK % STRIP == 0 && ATTENTION_PADDING % STRIP == 0, "whole strips are written");

#define LOWEST -0x1.fffffep127f
#define BEYOND_ANY_SCORE 1e30f

/* The largest logit so far, and the sum of exp(logit - peak). */
typedef struct {
    vec peak, total;
} online_softmax;

typedef struct {
    online_softmax softmax[FEW]; /* for each query of a few, or else for each vector of them */
    float scores[BLOCK * TILE]; /* or FEW * LONG_BLOCK, which is no more */
    i64 row_step, key_step; /* of the scores */
    i64 rows, vectors, softmaxes;
    const float *keys, *values, *queries[TILE], *masks[TILE];
    float *y[TILE];
    i64 first[TILE], end[TILE]; /* the keys that each query sees */
} tile;

INLINE i64 is_few(const tile *t) { return PART(FEW_QUERIES) && t->key_step == 1; }

/* Fills in the task's queries. Lanes beyond the last one repeat it. */
static void find_tile(const attention *a, i64 task, tile *t) {
    i64 all_rows = a->tokens.size * a->group.size, row = digit(&task, ceil_div(all_rows, TILE)) * TILE;
    attention_axis at = {0};
    for (const attention_axis *axis = a->batch + a->rank; axis-- > a->batch;) {
        i64 index = digit(&task, axis->size);
        at.y += index * axis->y, at.queries += index * axis->queries, at.keys += index * axis->keys;
        at.values += index * axis->values, at.mask += index * axis->mask, at.sinks += index * axis->sinks;
        at.last_keys += index * axis->last_keys;
    }
    t->keys = a->keys + at.keys, t->values = a->values + at.values;
    t->rows = min(TILE, all_rows - row), t->vectors = ceil_div(t->rows, LANES);
    if (PART(FEW_QUERIES) && a->decodes && t->rows <= FEW && a->depth.step == 1 && a->width.step == 1)
        t->row_step = LONG_BLOCK, t->key_step = 1, t->softmaxes = t->rows;
    else
        t->row_step = 1, t->key_step = TILE, t->softmaxes = t->vectors;

    i64 length = a->last_keys ? (i64)a->last_keys[at.last_keys] + 1 : a->length;
    i64 start = a->last_keys ? max(a->start, length - a->tokens.size) : a->start;
    i64 token = row, head = digit(&token, a->group.size);
    for (i64 r = 0; r < (is_few(t) ? t->rows : t->vectors * LANES); r++) {
#define PLACE(operand) (a->operand + at.operand + token * a->tokens.operand + head * a->group.operand)
        t->y[r] = PLACE(y), t->queries[r] = PLACE(queries), t->masks[r] = a->mask ? PLACE(mask) : NULL;
        t->first[r] = a->behind < 0 ? 0 : max(0, start + token - a->behind);
        t->end[r] = min(min(length, a->length), a->ahead < 0 ? length : start + token + a->ahead + 1);
        /* A sink is one more key, which takes its share and has no value. */
        float peak = a->sinks ? *PLACE(sinks) : LOWEST, total = a->sinks != NULL;
        if (is_few(t))
            t->softmax[r] = (online_softmax){splat(peak), splat(total)};
        else
            t->softmax[r / LANES].peak[r % LANES] = peak, t->softmax[r / LANES].total[r % LANES] = total;
        if (r + 1 < t->rows && ++head == a->group.size) head = 0, token++;
    }
}

/* Many queries */

static __attribute__((noinline)) void transpose_square(vec *v) { transpose(v); }

/* For `count` columns of the rows from `offset` on: to[column][row] += from[row][column] * factor. */
static void add_transposed(const tile *t, float *to, const float *const *from, i64 offset, i64 count, float factor) {
    vec square[LANES];
    for (i64 row = 0; row < t->rows; row += LANES)
        for (i64 column = 0; column < count; column += LANES) {
            for (int i = 0; i < LANES; i++) square[i] = load_some(from[row + i] + offset + column, count - column, 0);
            transpose_square(square);
            float *at = to + column * TILE + row;
            for (int i = 0; i < LANES; i++, at += TILE) store(at, load(at) + square[i] * factor);
        }
}

static void write_transposed(const tile *t, const float *from, i64 count) {
    vec square[LANES];
    for (i64 row = 0; row < t->rows; row += LANES)
        for (i64 column = 0; column < count; column += LANES) {
            for (int i = 0; i < LANES; i++) square[i] = load(from + (column + i) * TILE + row);
            transpose_square(square);
            for (i64 i = 0; i < min(LANES, t->rows - row); i++) store_some(t->y[row + i] + column, square[i], count - column);
        }
}

/* y = y * kept + x panel, where no `kept` means zero. The last strip of rows is filled by repeating a row. */
INLINE void multiply_strips(float *y, const vec *kept, const float *x, axis rows, axis depth, const float *panel, int vectors) {
    for (i64 row = 0; row < rows.size; row += STRIP, y += STRIP * TILE) {
        vec sums[STRIP][ATTENTION_VECTORS];
        const float *from[STRIP];
        UNROLLED for (int r = 0; r < STRIP; r++) {
            from[r] = x + min(row + r, rows.size - 1) * rows.step;
            UNROLLED for (int v = 0; v < vectors; v++) sums[r][v] = kept ? load(y + r * TILE + v * LANES) * kept[v] : splat(0);
        }
        i64 offset = 0;
        for (const float *w = panel, *end = w + depth.size * TILE; w < end; w += TILE, offset += depth.step)
            UNROLLED for (int r = 0; r < STRIP; r++)
                UNROLLED for (int v = 0; v < vectors; v++) sums[r][v] += splat(from[r][offset]) * load(w + v * LANES);
        UNROLLED for (int r = 0; r < STRIP; r++)
            UNROLLED for (int v = 0; v < vectors; v++) store(y + r * TILE + v * LANES, sums[r][v]);
    }
}

static __attribute__((noinline)) void multiply_panel(
    float *y, const vec *kept, const float *x, axis rows, axis depth, const float *panel, i64 vectors
) {
    switch (vectors) {
    case 1: multiply_strips(y, kept, x, rows, depth, panel, 1); break;
    case 2: multiply_strips(y, kept, x, rows, depth, panel, 2); break;
    default: multiply_strips(y, kept, x, rows, depth, panel, 3);
    }
}

/* Few queries. They read a block as several streams of `length` keys each. */

static void score_keys(const attention *a, float *scores, const float *query, const float *keys, i64 count) {
    i64 depth = a->depth.size, whole = depth - depth % LANES, length = ceil_div(count, LANES) * LANES / STREAMS;
    vec products[LONG_BLOCK];
    for (i64 key = 0; key < length; key++) {
        const float *from[STREAMS];
        vec sums[STREAMS] = {0};
        UNROLLED for (int s = 0; s < STREAMS; s++) from[s] = keys + min(s * length + key, count - 1) * a->key_step;
        for (i64 k = 0; k < whole; k += LANES)
            UNROLLED for (int s = 0; s < STREAMS; s++) sums[s] += load(query + k) * load(from[s] + k);
        UNROLLED for (int s = 0; s < STREAMS; s++) products[s * length + key] = sums[s];
    }
    for (i64 k = whole; k < depth; k++)
        for (i64 key = 0; key < count; key++) products[key][0] += query[k] * keys[key * a->key_step + k];
    for (i64 key = 0; key < count; key += LANES) store(scores + key, lane_sums(products + key) * a->factors[0]);
}

/* y = y * kept + weights values. */
static void mix_values(const attention *a, float *y, vec kept, const float *weights, const float *values, i64 count) {
    enum { VECTORS = LANES == 16 ? 4 : 8 };
    i64 column = 0, width = a->width.size, step = a->value_step, length = ceil_div(count, STREAMS);
    for (; column + VECTORS * LANES <= width; column += VECTORS * LANES) {
        vec sums[VECTORS];
        UNROLLED for (int v = 0; v < VECTORS; v++) sums[v] = load(y + column + v * LANES) * kept;
        for (i64 first = 0; first < length; first++)
            for (i64 key = first; key < count; key += length)
                UNROLLED for (int v = 0; v < VECTORS; v++) sums[v] += weights[key] * load(values + key * step + column + v * LANES);
        UNROLLED for (int v = 0; v < VECTORS; v++) store(y + column + v * LANES, sums[v]);
    }
    for (; column < width; column += LANES) {
        vec sum = load_some(y + column, width - column, 0) * kept;
        for (i64 key = 0; key < count; key++) sum += weights[key] * load_some(values + key * step + column, width - column, 0);
        store_some(y + column, sum, width - column);
    }
}

/* From scores to weights */

typedef enum { CLEAR, MASKED, HIDDEN } masking;

/* Most blocks of a causal or a padding mask either add nothing, or leave no weight. */
static masking survey_mask(const tile *t, i64 key, i64 count) {
    vec highest = splat(-INFINITE), largest = splat(0), lowest_peak = splat(INFINITE);
    for (i64 r = 0; r < t->rows; r++)
        for (i64 i = 0; i < count && (!r || t->masks[r] != t->masks[r - 1]); i += LANES) {
            vec terms = load_some(t->masks[r] + key + i, count - i, t->masks[r][key]);
            terms = choose(terms == terms, terms, splat(INFINITE));
            highest = at_least(highest, terms), largest = at_least(largest, magnitude(terms));
        }
    for (i64 i = 0; i < t->softmaxes; i++) lowest_peak = at_most(lowest_peak, t->softmax[i].peak);
    return lane_maximum(highest) + BEYOND_ANY_SCORE < -lane_maximum(-lowest_peak) ? HIDDEN : lane_maximum(largest) ? MASKED : CLEAR;
}

static void add_mask(tile *t, i64 key, i64 count) {
    if (!is_few(t)) return add_transposed(t, t->scores, t->masks, key, count, 1);
    for (i64 r = 0; r < t->rows; r++)
        for (i64 i = 0; i < count; i++) t->scores[r * LONG_BLOCK + i] += t->masks[r][key + i];
}

static void hide_unseen(tile *t, i64 key, i64 count) {
    for (i64 r = 0; r < t->rows; r++) {
        float *scores = t->scores + r * t->row_step;
        for (i64 i = 0; i < min(count, t->first[r] - key); i++) scores[i * t->key_step] = -INFINITE;
        for (i64 i = max(0, t->end[r] - key); i < count; i++) scores[i * t->key_step] = -INFINITE;
    }
}

/* Turns `count` vectors of logits into weights, and returns the share that earlier keys keep.
 *
 * The result is a mean at every step, since a sum that is divided only at the end could overflow.
 */
static vec weigh(online_softmax *s, float *logits, i64 count, i64 step, i64 is_one_query) {
    float *end = logits + count * step;
    vec peak = s->peak, other = peak, total = splat(0);
    for (float *at = logits; at < end; at += step) { /* two chains of comparisons overlap */
        vec higher = at_least(peak, load(at));
        peak = other, other = higher;
    }
    peak = at_least(peak, other);
    if (is_one_query) peak = splat(lane_maximum(peak));
    for (float *at = logits; at < end; at += step) {
        vec weights = quick_exp(load(at) - peak);
        store(at, weights);
        total += weights;
    }
    vec earlier = s->total * quick_exp(s->peak - peak);
    s->peak = peak, s->total = earlier + (is_one_query ? splat(lane_sum(total)) : total);
    vec share = 1 / at_least(s->total, splat(1)); /* the peak alone adds 1, so less means that no key was seen */
    for (float *at = logits; at < end; at += step) store(at, load(at) * share);
    return earlier * share;
}

/* `packed` and `means` are the transposed queries and results, which only many queries use. */
static void attend_block(const attention *a, tile *t, const float *packed, float *means, i64 key, i64 count) {
    masking mask = a->mask ? survey_mask(t, key, count) : CLEAR;
    if (mask == HIDDEN) return;
    const float *keys = t->keys + key * a->key_step, *values = t->values + key * a->value_step;
    i64 few = is_few(t), vectors = few ? ceil_div(count, LANES) : count;
    i64 step = few ? LANES : TILE, softmax_step = few ? LONG_BLOCK : LANES;
    if (few)
        for (i64 r = 0; r < t->rows; r++) score_keys(a, t->scores + r * LONG_BLOCK, t->queries[r], keys, count);
    else
        multiply_panel(t->scores, NULL, keys, (axis){count, a->key_step}, a->depth, packed, t->vectors);

    float cap = a->factors[1];
    if (PART(SOFTCAP) && cap > 0)
        for (i64 s = 0; s < t->softmaxes; s++)
            for (float *at = t->scores + s * softmax_step, *end = at + vectors * step; at < end; at += step)
                store(at, vec_tanh(load(at) / cap) * cap);
    if (mask == MASKED) add_mask(t, key, count);
    hide_unseen(t, key, few ? vectors * LANES : count);

    vec kept[FEW];
    for (i64 s = 0; s < t->softmaxes; s++) kept[s] = weigh(&t->softmax[s], t->scores + s * softmax_step, vectors, step, few);
    if (few)
        for (i64 r = 0; r < t->rows; r++) mix_values(a, t->y[r], kept[r], t->scores + r * LONG_BLOCK, values, count);
    else
        multiply_panel(means, kept, values, a->width, (axis){count, a->value_step}, t->scores, t->vectors);
}

KERNEL(attention, attention) {
    tile t;
    find_tile(a, task, &t);
    i64 depth = a->depth.size, width = a->width.size, scratch_size = (depth + width + 2 * ATTENTION_PADDING) * TILE;
    float *packed = a->scratch + with->thread * scratch_size, *means = packed + (depth + ATTENTION_PADDING) * TILE;
    if (is_few(&t)) {
        for (i64 r = 0; r < t.rows; r++) fill_floats(t.y[r], 0, width);
    } else {
        fill_floats(packed, 0, scratch_size);
        add_transposed(&t, packed, t.queries, 0, depth, a->factors[0]);
    }
    for (i64 key = t.first[0], end = t.end[t.rows - 1], block = is_few(&t) ? LONG_BLOCK : BLOCK; key < end; key += block)
        attend_block(a, &t, packed, means, key, min(block, end - key));
    if (!is_few(&t)) write_transposed(&t, means, width);

    for (i64 r = 0; r < t.rows; r++) {
        float total = is_few(&t) ? t.softmax[r].total[0] : t.softmax[r / LANES].total[r % LANES];
        if (a->unseeing == UNSEEING_GUARDED ? !(total > 0) : total == 0)
            fill_floats(t.y[r], a->unseeing == UNSEEING_NAN ? __builtin_nanf("") : 0, width);
    }
    return STATUS_OK;
}

#endif
