/* A forest as forest_layout.c writes it and forest.c walks it.
 *
 * Every branch asks one question, whatever its mode: is the row's key above mine? A row has two keys for each
 * feature, in which a NaN is the lowest and the highest, so a branch sends NaN its way by the one that it reads.
 */
#pragma once

#include "kernel.h"

/* A branch's two children lie side by side, in one cache line. A leaf leads to itself, so walks need no stop. */
typedef struct {
    union {
        uint64_t key;
        struct {
            float weight; /* the sum of its votes */
            int32_t first_vote;
        };
    };
    uint32_t column; /* which of a row's keys it reads, in bytes. A leaf reads the first, which is above nothing */
    uint32_t next;   /* the slot of the child for a key that is not above */
} slot;

/* What a leaf gives to a target. A leaf's votes are a linked list, which -1 ends. */
typedef struct {
    double weight;
    int32_t target, next;
} vote;

_Static_assert(sizeof(slot) == FOREST_ITEM_BYTES && sizeof(vote) == FOREST_ITEM_BYTES, "abi.py sizes the table");

/* Keys are in the order of their numbers, with both zeros alike and no gap between neighbours. They are unsigned
 * so that a comparison leaves its answer in the carry, which one instruction adds.
 */
INLINE uint64_t key_of(double number) {
    uint64_t bits, sign = 1ull << 63;
    __builtin_memcpy(&bits, &number, sizeof bits);
    return bits & sign ? -bits : bits | sign;
}
