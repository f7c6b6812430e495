/* Convolves some tiles: to Winograd's points, through a product at each, and back. */
#include "gemm.h"
#include "winograd.h"

#if KERNEL_WINOGRAD

/* From here on, a float cannot hold the quarters that transformed whole numbers have, and a huge cell drowns
 * its neighbours even where its weight is 0. A result whose points add up to this is computed directly. */
#define TOO_LARGE 0x1p22f

INLINE void evaluate_cells(const vec x[SPAN], vec to[SPAN]) {
    to[0] = x[0] - x[2], to[1] = x[1] + x[2], to[2] = x[2] - x[1], to[3] = x[3] - x[1];
}

INLINE void interpolate(const vec m[SPAN], vec to[SIDE]) {
    to[0] = m[0] + (m[1] + m[2]), to[1] = m[3] + (m[1] - m[2]);
}

typedef struct {
    i64 image, row, column; /* of its first result */
} tile;

static tile find_tile(const convolution *a, i64 index) {
    i64 column = digit(&index, ceil_div(a->across.count, SIDE)), row = digit(&index, ceil_div(a->down.count, SIDE));
    return (tile){index, row * SIDE, column * SIDE};
}

INLINE tile next_tile(const convolution *a, tile at) {
    if ((at.column += SIDE) < a->across.count) return at;
    return at.row + SIDE < a->down.count ? (tile){at.image, at.row + SIDE, 0} : (tile){at.image + 1, 0, 0};
}

/* One vector of channels. With `whole`, it is full and all its cells lie in the image. */
INLINE void read_vector(const convolution *a, tile at, i64 c, float *to, int whole) {
    i64 top = at.row - a->down.before, left = at.column - a->across.before;
    i64 row_step = a->down.step, step = a->across.step, x_step = a->x_step;
    i64 corner = at.image * a->image_step + top * row_step + left * step + c;
    vec rows[SPAN][SPAN], cells[SPAN], points[SPAN];
    UNROLLED for (int i = 0; i < SPAN; i++, corner += row_step) {
        UNROLLED for (int j = 0; j < SPAN; j++) {
            int inside = top + i >= 0 && top + i < a->down.size && left + j >= 0 && left + j < a->across.size;
            cells[j] = whole || inside ? load_some(a->x + (corner + j * step), whole ? LANES : a->channels - c, 0) : splat(0);
        }
        evaluate_cells(cells, rows[i]);
    }
    UNROLLED for (int j = 0; j < SPAN; j++) {
        UNROLLED for (int i = 0; i < SPAN; i++) cells[i] = rows[i][j];
        evaluate_cells(cells, points);
        UNROLLED for (int i = 0; i < SPAN; i++) store(to + (i * SPAN + j) * x_step + c, points[i]);
    }
}

static void read_tile(const convolution *a, tile at, float *to) {
    i64 top = at.row - a->down.before, left = at.column - a->across.before, c = 0;
    if (top >= 0 && left >= 0 && top + SPAN <= a->down.size && left + SPAN <= a->across.size)
        for (; c + LANES <= a->channels; c += LANES) read_vector(a, at, c, to, 1);
    for (; c < a->channels; c += LANES) read_vector(a, at, c, to, 0);
}

/* The sum over one window, for the vector of filters that starts at `filter`. */
static vec convolve_directly(const convolution *a, i64 image, i64 top, i64 left, i64 filter) {
    const float *taps = a->taps + filter / a->width * 9 * a->channels * a->width + filter % a->width;
    vec sum = splat(0);
    for (i64 row = top; row < top + 3; row++)
        for (i64 column = left; column < left + 3; column++, taps += a->channels * a->width) {
            if (row < 0 || row >= a->down.size || column < 0 || column >= a->across.size) continue;
            const float *x = a->x + image * a->image_step + row * a->down.step + column * a->across.step;
            for (i64 c = 0; c < a->channels; c++) sum += x[c] * load(taps + c * a->width);
        }
    return sum;
}

/* Replaces the results that came from points which are too large or NaN, and no others. */
static __attribute__((noinline)) void repair_tile(const convolution *a, tile at, const float *from, float *y) {
    for (i64 i = 0; i < min(SIDE, a->down.count - at.row); i++)
        for (i64 j = 0; j < min(SIDE, a->across.count - at.column); j++)
            for (i64 c = 0; c < a->filters; c += LANES) {
                vec size = splat(0);
                for (int k = 0; k < 9; k++) size += magnitude(load(from + ((i + k / 3) * SPAN + j + k % 3) * a->y_step + c));
                if (lane_sum(size) < TOO_LARGE) continue;
                vec sum = convolve_directly(a, at.image, at.row + i - a->down.before, at.column + j - a->across.before, c);
                if (a->bias) sum += load_some(a->bias + c, a->filters - c, 0);
                float *to = y + (i * a->across.count + j) * a->filters + c;
                store_some(to, choose(size < TOO_LARGE, load_some(to, a->filters - c, 0), sum), a->filters - c);
            }
}

static void write_tile(const convolution *a, tile at, const float *from) {
    i64 height = a->down.count - at.row, width = a->across.count - at.column;
    i64 filters = a->filters, row_step = a->across.count * filters, y_step = a->y_step;
    float *y = a->y + (at.image * a->down.count + at.row) * row_step + at.column * filters;
    vec size = splat(0);
    for (i64 c = 0; c < filters; c += LANES) {
        vec columns[SPAN][SIDE], m[SPAN], results[SIDE];
        vec bias = a->bias ? load_some(a->bias + c, filters - c, 0) : splat(0);
        UNROLLED for (int j = 0; j < SPAN; j++) {
            UNROLLED for (int i = 0; i < SPAN; i++) m[i] = load(from + (i * SPAN + j) * y_step + c);
            interpolate(m, columns[j]);
            size += (magnitude(m[0]) + magnitude(m[1])) + (magnitude(m[2]) + magnitude(m[3]));
        }
        UNROLLED for (int i = 0; i < SIDE; i++) {
            UNROLLED for (int j = 0; j < SPAN; j++) m[j] = columns[j][i];
            interpolate(m, results);
            UNROLLED for (int j = 0; j < SIDE; j++)
                if (i < height && j < width) store_some(y + i * row_step + j * filters + c, results[j] + bias, filters - c);
        }
    }
    if (!(lane_sum(size) < TOO_LARGE)) repair_tile(a, at, from, y);
}

static void multiply_points(const convolution *a, const float *cells, float *sums, i64 tiles) {
    i64 columns = a->panels * a->width;
    product points = {
        sums, cells, a->weights, NULL,
        .batch = {{.size = 1}, {.size = 1}, {POINTS, a->y_step, a->x_step, columns * a->channels, 0}},
        .rows = {{1, 0}, {1, 0}, {tiles, POINTS * a->x_step}}, .taps = {{1, 0}, {1, 0}}, .run = a->channels,
        .columns = columns, .y_step = POINTS * a->y_step, .vectors = a->width / LANES,
        .task_rows = tiles, .task_panels = a->panels, .pass_depth = a->channels,
    };
    for (i64 point = 0; point < POINTS; point++) SAME_WIDTH(slimrt_gemm)(&points, point, &(context){0});
}

KERNEL(winograd, convolution) {
    i64 first = task * a->task_tiles, width = a->across.count;
    i64 tiles = min(a->task_tiles, a->images * ceil_div(a->down.count, SIDE) * ceil_div(width, SIDE) - first);
    float *cells = a->scratch + with->thread * a->task_tiles * POINTS * (a->x_step + a->y_step);
    float *sums = cells + a->task_tiles * POINTS * a->x_step;
    tile corner = find_tile(a, first), at = corner;
    for (i64 i = 0; i < tiles; i++, at = next_tile(a, at)) read_tile(a, at, cells + i * POINTS * a->x_step);
    multiply_points(a, cells, sums, tiles);
    at = corner;
    for (i64 i = 0, start = at.column; i < tiles; i++, at = next_tile(a, at)) {
        write_tile(a, at, sums + i * POINTS * a->y_step);
        i64 end = min(width, at.column + SIDE);
        if (end < width && i + 1 < tiles) continue; /* tiles side by side are finished together */
        for (i64 row = at.row; row < min(at.row + SIDE, a->down.count); row++)
            finish_tile(with, (at.image * a->down.count + row) * width + start, end - start, 0, a->filters);
        start = 0;
    }
    return STATUS_OK;
}

#endif
