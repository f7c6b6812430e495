/* The packed form of 8-bit weights, which byte_products.py describes too: (panels, quads, PANEL_WIDTH, 4) of int8.
 *
 * A quad is four steps of the depth, in the order 0, 2, 1, 3. So the low bytes of a column's two 16-bit words are
 * steps 0 and 1 and the high bytes are steps 2 and 3, and shifts widen them with no shuffle. Unsigned codes are
 * stored 128 less, and the padding is zeros.
 */
#pragma once

#include "codes.h"

enum { PANEL_VECTORS = 2, PANEL_WIDTH = PANEL_VECTORS * LANES };

INLINE i64 place_in_panel(i64 k, i64 column) { return (k / 4 * PANEL_WIDTH + column) * 4 + k % 2 * 2 + k / 2 % 2; }
