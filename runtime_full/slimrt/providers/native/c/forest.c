/* Scores rows with a forest. Several trees are walked in step and without branches, which hides the wait for
 * each node, and they serve all of a task's rows while they are in the cache.
 */
#include "forest.h"

#if KERNEL_FOREST

INLINE double number_at(const walk *a, const void *numbers, i64 index) {
    return a->is_wide ? ((const double *)numbers)[index] : ((const float *)numbers)[index];
}

/* Narrow scores are rounded at each step, as onnxruntime's are: that decides votes which tie. */
INLINE void set_score(const walk *a, i64 index, double score) {
    if (a->is_wide)
        ((double *)a->y)[index] = score;
    else
        ((float *)a->y)[index] = score;
}

static void write_keys(const walk *a, uint64_t *keys, i64 row) {
    *keys++ = 0;
    for (i64 i = 0; i < a->used; i++) {
        double x = number_at(a, a->x, row * a->width + a->features[i]);
        *keys++ = x == x ? key_of(x) : 0;
        *keys++ = x == x ? key_of(x) : UINT64_MAX;
    }
}

#define SLOT(offset) ((const slot *)(table + (offset)))

/* Moves to a child. Returns zero if it was at a leaf already. */
INLINE uint32_t step(const char *table, const char *keys, size_t *at) {
    const slot *node = SLOT(*at);
    *at = (size_t)(node->next + (node->key < *(const uint64_t *)(keys + node->column))) * sizeof(slot);
    return node->column;
}

static __attribute__((noinline)) void descend(const char *table, const char *keys, size_t roots, const slot **leaves) {
    size_t at[FOREST_LANES];
    UNROLLED for (int lane = 0; lane < FOREST_LANES; lane++) at[lane] = roots + lane * sizeof(slot);
    /* Written out, since gcc will not unroll the loop, and so would keep the lanes in memory. */
    _Static_assert(FOREST_LANES == 8, "a step for each lane");
#define STEP(lane) step(table, keys, &at[lane])
    while (STEP(0) | STEP(1) | STEP(2) | STEP(3) | STEP(4) | STEP(5) | STEP(6) | STEP(7)) continue;
    UNROLLED for (int lane = 0; lane < FOREST_LANES; lane++) leaves[lane] = SLOT(at[lane]);
}

static void add_votes(const walk *a, const slot *const *leaves, i64 row) {
    const vote *votes = (const vote *)a->table + a->slots;
    if (a->columns == 1 && !a->is_wide && a->aggregate == AGGREGATE_SUM) {
        float sum = ((float *)a->y)[row];
        UNROLLED for (int lane = 0; lane < FOREST_LANES; lane++) sum += leaves[lane]->weight;
        ((float *)a->y)[row] = sum;
        return;
    }
    for (int lane = 0; lane < FOREST_LANES; lane++)
        for (int32_t at = leaves[lane]->first_vote; at >= 0; at = votes[at].next) {
            i64 cell = row * a->columns + votes[at].target;
            double weight = votes[at].weight;
            if (a->aggregate != AGGREGATE_SUM) {
                double old = number_at(a, a->y, cell);
                if (a->aggregate == AGGREGATE_MIN ? weight < old : weight > old) set_score(a, cell, weight);
            } else if (a->is_wide) {
                ((double *)a->y)[cell] += weight;
            } else {
                ((float *)a->y)[cell] += (float)weight;
            }
        }
}

KERNEL(forest, walk) {
    i64 first = task * a->task_rows, end = min(a->rows, first + a->task_rows), row_keys = 1 + 2 * a->used;
    uint64_t *keys = a->scratch + with->thread * a->task_rows * row_keys;
    double neutral = __builtin_inf();
    if (a->aggregate != AGGREGATE_MIN) neutral = a->aggregate == AGGREGATE_SUM ? 0 : -neutral;
    for (i64 row = first; row < end; row++) write_keys(a, keys + (row - first) * row_keys, row);
    for (i64 cell = first * a->columns; cell < end * a->columns; cell++) set_score(a, cell, neutral);
    for (i64 tree = 0; tree < a->trees; tree += FOREST_LANES)
        for (i64 row = first; row < end; row++) {
            const slot *leaves[FOREST_LANES];
            descend(a->table, (const char *)(keys + (row - first) * row_keys), tree * sizeof(slot), leaves);
            add_votes(a, leaves, row);
        }
    for (i64 row = first, cell = first * a->columns; row < end; row++)
        for (i64 column = 0; column < a->columns; column++, cell++) {
            double score = number_at(a, a->y, cell);
            set_score(a, cell, score == neutral ? 0 : score / (int32_t)a->divisor);
            set_score(a, cell, number_at(a, a->y, cell) + a->base[column]);
        }
    return STATUS_OK;
}

#endif
