/* Matrix products y = x w + bias, with w packed into panels of a few vectors' width.
 *
 * The rows of x are a nest of three axes, and so is the depth, of which only the last need be contiguous.
 * That makes a convolution a product over a view of its image: rows are places, and taps lead the depth.
 */
#include "gemm.h"

#if KERNEL_GEMM

/* products.py knows these too. */
enum { MAX_VECTORS = REGISTERS == 32 ? 4 : 3 };
enum { MAX_RUNS = 32, WIDEST = MAX_VECTORS * LANES, SPREAD = 3 * STREAMS /* vectors, in whole panels of any width */ };
enum { SPREAD_AHEAD = 768 }; /* floats */

/* One pass over part of the depth, for some rows and one panel. */
typedef struct {
    i64 run_count;
    struct { i64 offset, length; } runs[MAX_RUNS];
    const float *w, *start; /* the sums begin with `start`: the bias, or what the last pass left */
    i64 start_step, y_step, columns;
    i64 ahead, ahead_step; /* in bytes: where the weights that come next are, and how fast to fetch them */
} pass;

/* The sums of a tile stay in registers, so its size must be a constant wherever this is inlined. */
INLINE void multiply_tile(pass *p, const float *const *x, float *y, const float *start, int rows, int vectors) {
    vec sums[GEMM_MAX_TILE_ROWS][MAX_VECTORS];
    UNROLLED for (int r = 0; r < rows; r++)
        UNROLLED for (int v = 0; v < vectors; v++) sums[r][v] = load(start + r * p->start_step + v * LANES);
    const float *w = p->w;
    i64 ahead = p->ahead, ahead_step = p->ahead_step;
    for (i64 run = 0; run < p->run_count; run++) {
        i64 k = p->runs[run].offset, end = k + p->runs[run].length;
        do {
            vec weights[MAX_VECTORS];
            UNROLLED for (int v = 0; v < vectors; v++) weights[v] = load(w + v * LANES);
            UNROLLED for (int r = 0; r < rows; r++) {
                vec factor = splat(x[r][k]);
                UNROLLED for (int v = 0; v < vectors; v++) sums[r][v] += factor * weights[v];
            }
            __builtin_prefetch((const void *)ahead, 0, 2);
            w += vectors * LANES, ahead += ahead_step;
        } while (++k < end);
    }
    p->ahead = ahead;
    i64 y_step = p->y_step;
    UNROLLED for (int r = 0; r < rows; r++)
        UNROLLED for (int v = 0; v < vectors; v++) store(y + r * y_step + v * LANES, sums[r][v]);
}

INLINE int tile_rows(i64 vectors) { return min(GEMM_MAX_TILE_ROWS, (REGISTERS - 4) / vectors); }

INLINE int half_tile_rows(int full) { return IS_COLD ? 1 : full > 4 ? 4 : 2; }

INLINE i64 count_tiles(i64 rows, int full) {
    return rows / full + rows % full / half_tile_rows(full) + rows % full % half_tile_rows(full);
}

INLINE void multiply_rows(pass *p, const float *const *x, float *y, i64 rows, int vectors) {
    const int full = tile_rows(vectors), half = half_tile_rows(full);
    i64 r = 0;
    for (; r + full <= rows; r += full)
        multiply_tile(p, x + r, y + r * p->y_step, p->start + r * p->start_step, full, vectors);
    for (; half > 1 && r + half <= rows; r += half)
        multiply_tile(p, x + r, y + r * p->y_step, p->start + r * p->start_step, half, vectors);
    for (; r < rows; r++) multiply_tile(p, x + r, y + r * p->y_step, p->start + r * p->start_step, 1, vectors);
}

static __attribute__((noinline)) void multiply_panel(pass *p, const float *const *x, float *y, i64 rows, i64 vectors) {
    switch (vectors) {
    case 1: multiply_rows(p, x, y, rows, 1); break;
    case 2: multiply_rows(p, x, y, rows, 2); break;
#if REGISTERS == 32
    case 4: multiply_rows(p, x, y, rows, 4); break;
#endif
    default: multiply_rows(p, x, y, rows, 3);
    }
}

/* A last panel that is wider than the columns which are left goes through a buffer. */
static void multiply_edge(pass *p, const float *const *x, float *y, i64 rows, i64 vectors) {
    enum { ROWS = 24 };
    float sums[ROWS][WIDEST], starts[ROWS][WIDEST];
    const float *start = p->start;
    i64 start_step = p->start_step, y_step = p->y_step;
    p->start = starts[0], p->start_step = start_step ? WIDEST : 0, p->y_step = WIDEST;
    for (i64 first = 0; first < rows; first += ROWS) {
        i64 count = min(ROWS, rows - first);
        for (i64 r = 0; r < (start_step ? count : first == 0); r++) { /* a bias is the same for every row */
            fill_floats(starts[r], 0, WIDEST);
            copy_floats(starts[r], start + (first + r) * start_step, p->columns);
        }
        multiply_panel(p, x + first, sums[0], count, vectors);
        for (i64 r = 0; r < count; r++) copy_floats(y + (first + r) * y_step, sums[r], p->columns);
    }
}

/* A single row takes several panels at once, each a stream. The CPU's own prefetching stops at each page. */
static __attribute__((noinline)) void multiply_spread(const pass *p, const float *x, float *y, i64 vectors, i64 depth) {
    i64 count = min(SPREAD, ceil_div(p->columns, LANES)), width = vectors * LANES;
    i64 ahead = depth * width > 4 * SPREAD_AHEAD ? SPREAD_AHEAD : 0;
    const float *w[SPREAD];
    float row[SPREAD * LANES];
    fill_floats(row, 0, SPREAD * LANES);
    copy_floats(row, p->start, min(SPREAD * LANES, p->columns));
    for (i64 v = 0; v < SPREAD; v++) w[v] = v < count ? p->w + (v - v % vectors) * LANES * depth + v % vectors * LANES : p->w;
    vec sums[SPREAD];
    UNROLLED for (int v = 0; v < SPREAD; v++) sums[v] = load(row + v * LANES);
    for (i64 run = 0, at = 0; run < p->run_count; run++)
        for (const float *factor = x + p->runs[run].offset, *end = factor + p->runs[run].length; factor < end; factor++, at += width)
            UNROLLED for (int v = 0; v < SPREAD; v++) {
                sums[v] += splat(*factor) * load(w[v] + at);
                if (v * LANES % 16 == 0) __builtin_prefetch(w[v] + at + ahead, 0, 1);
            }
    UNROLLED for (int v = 0; v < SPREAD; v++) store(row + v * LANES, sums[v]);
    copy_floats(y, row, min(SPREAD * LANES, p->columns));
}

static void find_rows(const axis *axes, const float *x, i64 first, i64 count, const float **rows) {
    i64 inner = digit(&first, axes[2].size), middle = digit(&first, axes[1].size), outer = first;
    for (i64 r = 0; r < count; r++) {
        rows[r] = x + outer * axes[0].step + middle * axes[1].step + inner * axes[2].step;
        if (++inner < axes[2].size) continue;
        inner = 0;
        if (++middle == axes[1].size) middle = 0, outer++;
    }
}

/* Lists the runs of x from depth `k` on, as many as one pass takes, and returns where they end. */
static i64 find_runs(const product *a, i64 k, i64 depth, pass *p) {
    i64 end = min(depth, k + a->pass_depth);
    for (p->run_count = 0; k < end && p->run_count < MAX_RUNS; p->run_count++) {
        i64 tap = k, within = digit(&tap, a->run), across = digit(&tap, a->taps[1].size);
        p->runs[p->run_count].offset = tap * a->taps[0].step + across * a->taps[1].step + within;
        k += p->runs[p->run_count].length = min(a->run - within, end - k);
    }
    return k;
}

KERNEL(gemm, product) {
    static const float zeros[SPREAD * LANES];
    i64 width = a->vectors * LANES, task_columns = a->task_panels * width;
    i64 all_rows = a->rows[0].size * a->rows[1].size * a->rows[2].size;
    i64 depth = a->taps[0].size * a->taps[1].size * a->run;
    i64 column = digit(&task, ceil_div(a->columns, task_columns)) * task_columns;
    i64 row = digit(&task, ceil_div(all_rows, a->task_rows)) * a->task_rows, matrix = task;
    i64 rows = min(a->task_rows, all_rows - row), end = min(a->columns, column + task_columns);

    float *y = a->y + row * a->y_step;
    const float *x = a->x, *w = a->w, *bias = a->bias, *x_rows[GEMM_MAX_TASK_ROWS];
    for (int level = 2; task; level--) {
        i64 index = digit(&task, a->batch[level].size);
        y += index * a->batch[level].y, x += index * a->batch[level].x, w += index * a->batch[level].w;
        if (bias) bias += index * a->batch[level].bias;
    }
    find_rows(a->rows, x, row, rows, x_rows);

    /* Fetching ahead stays within the weights: each fetch from a page that is not mapped walks the page tables. */
    pass p;
    p.ahead_step = min(64, 4 * width / count_tiles(rows, tile_rows(a->vectors)));
    for (i64 k = 0, next; k < depth; k = next) {
        next = find_runs(a, k, depth, &p);
        for (i64 c = column; c < end; c += width) {
            p.w = w + c * depth + k * width;
            i64 last_of_pass = c + width >= end && next < depth;
            i64 following = c + width < a->columns ? c + width : 0;
            p.ahead = (i64)w + 4 * (last_of_pass ? column * depth + next * width : following * depth + k * width);
            p.start = k ? y + c : bias ? bias + c : zeros;
            p.start_step = k ? a->y_step : 0;
            p.y_step = a->y_step, p.columns = end - c;
            if (!IS_COLD && rows == 1 && p.columns > WIDEST) {
                multiply_spread(&p, x_rows[0], y + c, a->vectors, depth);
                c += SPREAD * LANES - width;
            } else {
                (p.columns < width ? multiply_edge : multiply_panel)(&p, x_rows, y + c, rows, a->vectors);
            }
        }
    }
    finish_tile(with, matrix * all_rows + row, rows, column, end - column);
    return STATUS_OK;
}

#endif
