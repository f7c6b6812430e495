/* RoiAlign on contiguous, channels-last images. A task is one row of one region's bins. */
#include "vector.h"

#if KERNEL_ALIGN_REGIONS

enum { LONGEST = 1 << 20 }; /* of a region, which bounds the count of its samples */

/* The samples of one bin along one axis. Only those from `first` up to `end` can lie on the image. */
typedef struct {
    float start, width;
    int bin, count, size, first, end;
} samples;

/* The two cells around a sample, and their weights. */
typedef struct {
    int cells[2];
    float weights[2];
} neighbours;

INLINE float place_of(const samples *along, int sample) {
    return along->start + (along->bin + (sample + 0.5f) / along->count) * along->width;
}

INLINE int is_inside(const samples *along, int sample) {
    return place_of(along, sample) >= -1 && place_of(along, sample) <= along->size;
}

static samples samples_of(const alignment *a, float start, float length, int bin, int bins, int size) {
    if (a->min_length && length < 1) length = 1;
    samples along = {start, length / bins, bin, a->samples, size, 0, 0};
    if (!along.count && length > 0) along.count = (int)along.width + ((int)along.width < along.width);
    for (along.end = along.count; along.end && !is_inside(&along, along.end - 1);) along.end--;
    while (along.first < along.end && !is_inside(&along, along.first)) along.first++;
    return along;
}

static neighbours neighbours_of(const samples *along, int sample) {
    float place = place_of(along, sample), last = along->size - 1;
    place = place > 0 ? (place < last ? place : last) : 0;
    int low = min((int)place, along->size - 1);
    return (neighbours){{low, min(low + 1, along->size - 1)}, {1 - (place - low), place - low}};
}

/* ONNX's maximum is that of the weighted corners. A sample off the image counts as 0. */
static void pool_bin(const alignment *a, float *y, const float *image, const samples *down, const samples *across) {
    float count = (float)down->count * across->count;
    int is_whole = count && down->end - down->first == down->count && across->end - across->first == across->count;
    fill_floats(y, a->takes_peak && is_whole ? -INFINITE : 0, a->channels);
    for (int i = down->first; i < down->end; i++)
        for (int j = across->first; j < across->end; j++) {
            neighbours rows = neighbours_of(down, i), columns = neighbours_of(across, j);
            for (int corner = 0; corner < 4; corner++) {
                const float *x = image + (rows.cells[corner / 2] * a->width + columns.cells[corner % 2]) * a->channels;
                float weight = rows.weights[corner / 2] * columns.weights[corner % 2] / (a->takes_peak ? 1 : count);
                for (i64 c = 0, left = a->channels; left > 0; c += LANES, left -= LANES) {
                    vec share = load_some(x + c, left, 0) * weight, so_far = load_some(y + c, left, 0);
                    store_some(y + c, a->takes_peak ? maximum(so_far, share) : so_far + share, left);
                }
            }
        }
}

KERNEL(align_regions, alignment) {
    i64 region = task / a->rows, index = a->indices[region];
    const float *corners = a->corners + 4 * region;
    float width = corners[2] - corners[0], height = corners[3] - corners[1];
    if (index < 0 || index >= a->images || !(__builtin_fabsf(width) + __builtin_fabsf(height) < LONGEST))
        return STATUS_BAD_INDEX;
    const float *image = a->x + index * a->height * a->width * a->channels;
    samples down = samples_of(a, corners[1], height, task % a->rows, a->rows, a->height);
    for (i64 column = 0; column < a->columns; column++) {
        samples across = samples_of(a, corners[0], width, column, a->columns, a->width);
        pool_bin(a, a->y + (task * a->columns + column) * a->channels, image, &down, &across);
    }
    return STATUS_OK;
}

#endif
