/* The places of the k best elements of each row, the best first. All is contiguous. */
#include "kernel.h"

COMPILE_ONCE

#if KERNEL_RANK

/* A number that is higher for a better element, whichever the type and the direction. */
INLINE i64 merit(const ranking *a, i64 index) {
    i64 flip = a->largest ? 0 : -1;
    if (!a->is_float) return ((const i64 *)a->x)[index] ^ flip;
    i64 bits = ((const int32_t *)a->x)[index], size = bits & 0x7fffffff;
    if (size > 0x7f800000) return a->nan_wins ? INT64_MAX : INT64_MAX ^ flip; /* else it is the largest */
    return (bits < 0 ? -size : size) ^ flip;
}

/* Of equal elements, the later one is worse. */
static int is_worse(const ranking *a, i64 first, i64 second) {
    return merit(a, first) != merit(a, second) ? merit(a, first) < merit(a, second) : first > second;
}

/* Puts an element in the hole at `at` of a heap that has the worst on top. */
static void sink(const ranking *a, i64 *heap, i64 size, i64 at, i64 element) {
    for (i64 child; (child = 2 * at + 1) < size; at = child) {
        child += child + 1 < size && is_worse(a, heap[child + 1], heap[child]);
        if (!is_worse(a, heap[child], element)) break;
        heap[at] = heap[child];
    }
    heap[at] = element;
}

/* The first element from `i` on that may beat the one at `bar`. Most floats fail a plain comparison, which is quick. */
INLINE i64 next_candidate(const ranking *a, i64 i, i64 end, i64 bar) {
    if (a->is_float) {
        const float *x = a->x, sign = a->largest ? 1 : -1, least = x[bar] * sign;
        while (i < end && x[i] * sign < least) i++;
    }
    return i;
}

KERNEL(rank, ranking) {
    for (i64 row = task * a->task_rows; row < min(a->rows, (task + 1) * a->task_rows); row++) {
        i64 k = a->k, *heap = a->places + row * k, start = row * a->columns, end = start + a->columns;
        for (i64 at = k; at--;) sink(a, heap, k, at, start + at);
        for (i64 i = start + k; (i = next_candidate(a, i, end, heap[0])) < end; i++)
            if (merit(a, i) > merit(a, heap[0])) sink(a, heap, k, 0, i);
        while (k--) {
            i64 worst = heap[0];
            sink(a, heap, k, 0, heap[k]);
            heap[k] = worst - start;
        }
    }
    return STATUS_OK;
}

#endif
