/* Turns a tree ensemble's lists into the table of forest.h: the roots, the pairs of children, and the votes.
 *
 * A node is named by its tree and its id. Nodes may share a child, since a slot holds a copy of its node.
 */
#include "forest.h"
#include "search.h"

COMPILE_ONCE

#if KERNEL_FOREST_LAYOUT

#define GOLDEN_RATIO 0x9e3779b97f4a7c15ull
enum { PROBE_STEP = 9 }; /* odd, so it finds every bucket, and past the run that was in the way */

typedef struct {
    slot copy;
    int32_t children[2]; /* the true one, and the false one */
    int32_t parents, next_ready;
} tree_node;

_Static_assert(sizeof(tree_node) == 2 * FOREST_ITEM_BYTES, "abi.py sizes the scratch space");

/* Each list is read in the type in which the model's file holds it. */
INLINE i64 integer(const tree_lists *a, tree_list list, i64 i) {
    const void *items = a->lists[list];
    if (a->dtypes[list] == DTYPE_UINT8) return ((const uint8_t *)items)[i];
    if (a->dtypes[list] == DTYPE_UINT16) return ((const uint16_t *)items)[i];
    return a->dtypes[list] == DTYPE_INT32 ? ((const int32_t *)items)[i] : ((const i64 *)items)[i];
}

#define INTEGER(list, i) integer(a, TREE_LIST_##list, i)

INLINE double real(const tree_lists *a, tree_list list, i64 i) {
    const void *items = a->lists[list];
    return a->dtypes[list] == DTYPE_FLOAT32 ? ((const float *)items)[i] : ((const double *)items)[i];
}

/* Where the node of this name is in a hash table of positions, or else the -1 that it would replace. */
static int32_t *bucket_of(const tree_lists *a, i64 tree, i64 id) {
    /* Ids come in runs, and each eight of them share a cache line. */
    uint64_t hash = ((uint64_t)tree * GOLDEN_RATIO + ((uint64_t)id >> 3)) * GOLDEN_RATIO;
    for (uint32_t at = (hash >> 32 << 3) + (id & 7);; at += PROBE_STEP) {
        int32_t *bucket = a->buckets + (at & (a->bucket_count - 1));
        if (*bucket < 0 || (INTEGER(TREES, *bucket) == tree && INTEGER(IDS, *bucket) == id)) return bucket;
    }
}

static status link_nodes(const tree_lists *a, tree_node *nodes) {
    for (i64 i = 0; i < a->bucket_count; i++) a->buckets[i] = -1;
    for (i64 i = 0; i < a->count; i++) {
        int32_t *bucket = bucket_of(a, INTEGER(TREES, i), INTEGER(IDS, i));
        if (*bucket >= 0) return STATUS_BAD_TREE;
        *bucket = i;
        nodes[i].parents = nodes[i].copy.column = 0;
        nodes[i].copy.weight = 0, nodes[i].copy.first_vote = -1;
    }
    for (i64 i = 0; i < a->count; i++)
        for (int side = 0; side < 2 && a->modes[i] != BRANCH_LEAF; side++) {
            i64 id = side ? INTEGER(FALSES, i) : INTEGER(TRUES, i);
            int32_t child = nodes[i].children[side] = *bucket_of(a, INTEGER(TREES, i), id);
            if (child < 0) return STATUS_BAD_TREE;
            nodes[child].parents++;
        }
    return STATUS_OK;
}

/* Peels off the nodes that have no parent left. Those of a cycle always have one. */
static int has_cycle(const tree_lists *a, tree_node *nodes) {
    int32_t ready = -1, left = a->count;
    for (int32_t i = 0; i < a->count; i++)
        if (!nodes[i].parents) nodes[i].next_ready = ready, ready = i;
    for (; ready >= 0; left--) {
        int32_t i = ready;
        ready = nodes[i].next_ready;
        for (int side = 0; side < 2 && a->modes[i] != BRANCH_LEAF; side++) {
            int32_t child = nodes[i].children[side];
            if (!--nodes[child].parents) nodes[child].next_ready = ready, ready = child;
        }
    }
    return left;
}

static status link_votes(const tree_lists *a, tree_node *nodes) {
    vote *votes = (vote *)a->table + a->slots;
    for (int32_t i = a->vote_count; i--;) {
        i64 leaf = *bucket_of(a, INTEGER(VOTE_TREES, i), INTEGER(VOTE_IDS, i)), target = INTEGER(TARGETS, i);
        double weight = real(a, TREE_LIST_WEIGHTS, i);
        if (leaf < 0 || target < 0 || target >= a->columns) return STATUS_BAD_TREE;
        if (a->skips_zeros && weight == 0) continue;
        votes[i].weight = weight, votes[i].target = target, votes[i].next = nodes[leaf].copy.first_vote;
        nodes[leaf].copy.first_vote = i;
        nodes[leaf].copy.weight += (float)weight;
    }
    return STATUS_OK;
}

static void put(slot *table, uint32_t at, const slot *copy) {
    table[at].key = copy->key, table[at].column = copy->column;
    table[at].next = copy->column ? copy->next : at;
}

INLINE uint32_t column_of(const tree_lists *a, i64 node, int is_nan_above) {
    return (1 + 2 * place_among(a->used, a->used_count, INTEGER(FEATURES, node)) + is_nan_above) * sizeof(i64);
}

static void write_branch(const tree_lists *a, i64 i, slot *copy) {
    branch mode = a->modes[i];
    int is_true_below = mode == BRANCH_LEQ || mode == BRANCH_LT;
    double threshold = real(a, TREE_LIST_THRESHOLDS, i);
    /* No number is below, above or equal to a NaN. */
    uint64_t key = threshold == threshold ? key_of(threshold) : is_true_below ? 1 : UINT64_MAX - 1;
    copy->key = key - (mode == BRANCH_LT || mode == BRANCH_GTE);
    copy->column = column_of(a, i, mode < BRANCH_EQ && !!INTEGER(NAN_IS_TRUE, i) != is_true_below);
}

static void write_children(const tree_lists *a, i64 i, const tree_node *nodes) {
    slot *table = a->table;
    branch mode = a->modes[i];
    uint32_t at = nodes[i].copy.next;
    int is_flipped = mode == BRANCH_GTE || mode == BRANCH_GT || mode == BRANCH_NEQ;
    const slot *within = &nodes[nodes[i].children[is_flipped]].copy;
    const slot *beyond = &nodes[nodes[i].children[!is_flipped]].copy;
    put(table, at + 1, beyond);
    if (mode < BRANCH_EQ) return put(table, at, within);
    /* What is not above the key equals it if it is above the key before. */
    table[at].key = nodes[i].copy.key - 1, table[at].next = at + 2;
    table[at].column = column_of(a, i, mode == BRANCH_EQ && INTEGER(NAN_IS_TRUE, i));
    put(table, at + 2, beyond);
    put(table, at + 3, within);
}

KERNEL(forest_layout, tree_lists) {
    tree_node *nodes = a->nodes;
    if (link_nodes(a, nodes) != STATUS_OK || link_votes(a, nodes) != STATUS_OK || has_cycle(a, nodes))
        return STATUS_BAD_TREE;
    i64 lanes = (a->root_count + FOREST_LANES - 1) & -FOREST_LANES, free = lanes;
    for (i64 i = 0; i < a->count; i++)
        if (a->modes[i] != BRANCH_LEAF) {
            write_branch(a, i, &nodes[i].copy);
            nodes[i].copy.next = free;
            free += a->modes[i] < BRANCH_EQ ? 2 : 4;
        }
    if (free != a->slots) return STATUS_BAD_TREE;
    for (i64 i = 0; i < a->count; i++)
        if (a->modes[i] != BRANCH_LEAF) write_children(a, i, nodes);
    static const slot bare_leaf = {.first_vote = -1};
    for (i64 i = 0; i < lanes; i++) put(a->table, i, i < a->root_count ? &nodes[INTEGER(ROOTS, i)].copy : &bare_leaf);
    return (void)task, STATUS_OK;
}

#endif
