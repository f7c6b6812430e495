/* The packed form of 8-bit weights, which byte_products.py describes too: (panels, quads + 1, PANEL_WIDTH, 4) of int8.
 *
 * A quad is four steps of the depth, as a dot product takes them. Unsigned codes are stored 128 less, and zeros pad
 * the depth to a multiple of BYTE_DEPTH_STEP. A panel's last row has the sum of each column, as int32.
 */
#pragma once

#include "byte_dots.h"
#include "byte_vectors.h"

enum { PANEL_VECTORS = BYTE_PANEL_VECTORS, PANEL_WIDTH = PANEL_VECTORS * LANES, QUAD_BYTES = 4 * PANEL_WIDTH };

INLINE i64 padded_depth(i64 depth) { return ceil_div(depth, BYTE_DEPTH_STEP) * BYTE_DEPTH_STEP; }
INLINE i64 panel_bytes(i64 depth) { return padded_depth(depth) * PANEL_WIDTH + QUAD_BYTES; }
