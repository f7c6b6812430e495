/* Greedy non-maximum suppression, for each image and class in turn. All is contiguous, and it is one task. */
#include "kernel.h"

COMPILE_ONCE

#if KERNEL_SUPPRESS

typedef struct {
    float low, high;
} extent;

INLINE extent extent_of(const float *box, i64 centred) {
    float first = box[0], second = box[2];
    if (centred) return (extent){first - second / 2, first + second / 2};
    return first < second ? (extent){first, second} : (extent){second, first};
}

/* The intersection over the union. */
static float overlap_of(const float *box, const float *other, i64 centred) {
    float shared = 1, area = 1, other_area = 1;
    for (int axis = 0; axis < 2; axis++) {
        extent p = extent_of(box + axis, centred), q = extent_of(other + axis, centred);
        float side = (p.high < q.high ? p.high : q.high) - (p.low > q.low ? p.low : q.low);
        if (!(side > 0)) return 0;
        shared *= side, area *= p.high - p.low, other_area *= q.high - q.low;
    }
    return shared / (area + other_area - shared);
}

/* Of equal scores the earlier is better, and any score is better than a NaN. */
INLINE int is_better(const float *scores, i64 first, i64 second) {
    float x = scores[first], y = scores[second];
    if (x != x || y != y) return x == x || (y != y && first < second);
    return x > y || (x == y && first < second);
}

/* Puts a box in the hole at `at` of a heap that has the best on top. */
static void sink(const float *scores, i64 *heap, i64 size, i64 at, i64 box) {
    for (i64 child; (child = 2 * at + 1) < size; at = child) {
        child += child + 1 < size && is_better(scores, heap[child + 1], heap[child]);
        if (!is_better(scores, heap[child], box)) break;
        heap[at] = heap[child];
    }
    heap[at] = box;
}

/* Lists one class's survivors, the best first, and returns their count. */
static i64 survive(const suppression *a, i64 *kept, const float *boxes, const float *scores) {
    i64 *heap = a->heap, left = 0, count = 0;
    for (i64 box = 0; box < a->size; box++)
        if (!a->min_score || scores[box] > *a->min_score) heap[left++] = box;
    for (i64 at = left / 2; at--;) sink(scores, heap, left, at, heap[at]);
    while (left && count < a->limit) {
        i64 best = heap[0], i = 0;
        left--;
        sink(scores, heap, left, 0, heap[left]);
        while (i < count && !(overlap_of(boxes + 4 * best, boxes + 4 * kept[i], a->centred) > *a->overlap)) i++;
        if (i == count) kept[count++] = best;
    }
    return count;
}

KERNEL(suppress, suppression) {
    (void)task;
    i64 *kept = a->places, start = 0;
    for (i64 image = 0; image < a->images; image++)
        for (i64 label = 0; label < a->classes; label++, start += a->size)
            for (i64 count = survive(a, kept, a->boxes + 4 * image * a->size, a->scores + start); count--;)
                *kept++ += start;
    *a->count = kept - a->places;
    return STATUS_OK;
}

#endif
