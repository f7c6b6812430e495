/* The packed form of pruned 8-bit weights, which sparse_products.py describes too.
 *
 * A strip is `width` neighbouring columns, 4 or 1, and a block is a strip's weights at one depth. Only blocks that
 * hold something other than zero points are kept, two to a step. A strip with an odd count ends in a block of zeros.
 * The steps come after a table of where each strip starts and the last one ends, in steps from the table's start.
 */
#pragma once

#include "codes.h"

typedef struct {
    uint16_t depths[2];
    int16_t weights[][2]; /* for each column, less its zero point */
} step;

INLINE step *step_at(const void *steps, i64 index, i64 width) {
    return (step *)((int32_t *)steps + index * (1 + width));
}
