/* Convolves some tiles: to Winograd's points, through a product at each, and back. */
#include "gemm.h"
#include "winograd.h"

#if KERNEL_WINOGRAD

INLINE void evaluate_cells(const vec x[SPAN], vec to[SPAN]) {
    vec even_a = x[4] - B * B * x[2], odd_a = x[3] - B * B * x[1];
    vec even_b = x[4] - A * A * x[2], odd_b = x[3] - A * A * x[1];
    to[0] = x[4] + A * A * B * B * x[0] - (A * A + B * B) * x[2];
    to[1] = even_a + A * odd_a, to[2] = even_a - A * odd_a;
    to[3] = even_b + B * odd_b, to[4] = even_b - B * odd_b;
    to[5] = x[5] + A * A * B * B * x[1] - (A * A + B * B) * x[3];
}

INLINE void interpolate(const vec m[SPAN], vec to[SIDE]) {
    vec even_a = m[1] + m[2], odd_a = m[1] - m[2], even_b = m[3] + m[4], odd_b = m[3] - m[4];
    to[0] = m[0] + even_a + even_b;
    to[1] = A * odd_a + B * odd_b;
    to[2] = A * A * even_a + B * B * even_b;
    to[3] = m[5] + A * A * A * odd_a + B * B * B * odd_b;
}

typedef struct {
    float *y;
    const float *x, *weights, *bias;
    float *scratch;
    i64 images, image_step, channels, filters;
    struct { i64 size, step, count, before; } down, across;
    i64 panels, width, x_step, y_step, task_tiles; /* the steps are from one point to the next, in scratch */
} convolution;

typedef struct {
    i64 image, row, column; /* of its first result */
} tile;

static tile find_tile(const convolution *a, i64 index) {
    i64 column = digit(&index, parts(a->across.count, SIDE)), row = digit(&index, parts(a->down.count, SIDE));
    return (tile){index, row * SIDE, column * SIDE};
}

/* One vector of channels. With `whole`, it is full and all its cells lie in the image. */
INLINE void read_vector(const convolution *a, tile at, i64 c, float *to, int whole) {
    i64 top = at.row - a->down.before, left = at.column - a->across.before;
    i64 row_step = a->down.step, step = a->across.step, x_step = a->x_step;
    i64 corner = at.image * a->image_step + top * row_step + left * step + c;
    vec rows[SPAN][SPAN], cells[SPAN], points[SPAN];
    for (int i = 0; i < SPAN; i++, corner += row_step) {
        UNROLLED for (int j = 0; j < SPAN; j++) {
            int inside = top + i >= 0 && top + i < a->down.size && left + j >= 0 && left + j < a->across.size;
            cells[j] = whole || inside ? load_some(a->x + (corner + j * step), whole ? LANES : a->channels - c, 0) : splat(0);
        }
        evaluate_cells(cells, rows[i]);
    }
    for (int j = 0; j < SPAN; j++) {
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

static void write_tile(const convolution *a, tile at, const float *from) {
    i64 height = least(SIDE, a->down.count - at.row), width = least(SIDE, a->across.count - at.column);
    i64 filters = a->filters, row_step = a->across.count * filters, y_step = a->y_step;
    float *y = a->y + (at.image * a->down.count + at.row) * row_step + at.column * filters;
    for (i64 c = 0; c < filters; c += LANES) {
        vec columns[SPAN][SIDE], points[SPAN], results[SIDE];
        vec bias = a->bias ? load_some(a->bias + c, filters - c, 0) : splat(0);
        for (int j = 0; j < SPAN; j++) {
            UNROLLED for (int i = 0; i < SPAN; i++) points[i] = load(from + (i * SPAN + j) * y_step + c);
            interpolate(points, columns[j]);
        }
        for (i64 i = 0; i < height; i++) {
            UNROLLED for (int j = 0; j < SPAN; j++) points[j] = columns[j][i];
            interpolate(points, results);
            UNROLLED for (int j = 0; j < SIDE; j++)
                if (j < width) store_some(y + i * row_step + j * filters + c, results[j] + bias, filters - c);
        }
    }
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
    for (i64 point = 0; point < POINTS; point++) slimrt_gemm(&points, point, &(context){0});
}

KERNEL(winograd, convolution) {
    i64 first = task * a->task_tiles, width = a->across.count;
    i64 tiles = least(a->task_tiles, a->images * parts(a->down.count, SIDE) * parts(width, SIDE) - first);
    float *cells = a->scratch + with->thread * a->task_tiles * POINTS * (a->x_step + a->y_step);
    float *sums = cells + a->task_tiles * POINTS * a->x_step;
    for (i64 i = 0; i < tiles; i++) read_tile(a, find_tile(a, first + i), cells + i * POINTS * a->x_step);
    multiply_points(a, cells, sums, tiles);
    for (i64 i = 0, start = find_tile(a, first).column; i < tiles; i++) {
        tile at = find_tile(a, first + i);
        write_tile(a, at, sums + i * POINTS * a->y_step);
        i64 end = least(width, at.column + SIDE);
        if (end < width && i + 1 < tiles) continue; /* tiles side by side are finished together */
        for (i64 row = at.row; row < least(at.row + SIDE, a->down.count); row++)
            finish_tile(with, (at.image * a->down.count + row) * width + start, end - start, 0, a->filters);
        start = 0;
    }
    return OK;
}

#endif
