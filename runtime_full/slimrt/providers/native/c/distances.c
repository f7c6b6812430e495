/* y (rows, columns): the squared distance from each row of x to each packed column of w.
 *
 * A matrix product would be quicker, but for near points |x|^2 - 2xw + |w|^2 cancels most of its digits.
 */
#include "vector.h"

#if KERNEL_DISTANCES

enum { WIDTH = DISTANCE_VECTORS * LANES };

KERNEL(distances, distancing) {
    for (i64 column = 0; column < a->columns; column += WIDTH)
        for (i64 row = task * a->task_rows; row < min(a->rows, (task + 1) * a->task_rows); row++) {
            const float *x = a->x + row * a->depth, *w = a->w + column * a->depth;
            vec sums[DISTANCE_VECTORS];
            UNROLLED for (int v = 0; v < DISTANCE_VECTORS; v++) sums[v] = splat(0);
            for (i64 i = 0; i < a->depth; i++, w += WIDTH)
                UNROLLED for (int v = 0; v < DISTANCE_VECTORS; v++) {
                    vec difference = load(w + v * LANES) - x[i];
                    sums[v] += difference * difference;
                }
            UNROLLED for (int v = 0; v < DISTANCE_VECTORS; v++) {
                i64 at = column + v * LANES;
                if (at < a->columns) store_some(a->y + row * a->columns + at, sums[v], a->columns - at);
            }
        }
    return STATUS_OK;
}

#endif
