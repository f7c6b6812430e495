/* The loop over time of an RNN, a GRU or an LSTM. A task takes some rows of the batch through one direction.
 *
 * The input's share of every gate is there already, from one large product. Each gate's recurrent weights are
 * packed into panels, and all else is contiguous.
 */
#include "functions.h"

#if KERNEL_RECUR

/* recurrent.py knows these too. */
enum { VECTORS = RECUR_VECTORS, WIDTH = VECTORS * LANES, TILE_ROWS = RECUR_TILE_ROWS };

/* What a task works on. */
typedef struct {
    float *h, *c, *sums;
    const float *r, *bias;
    i64 rows, size, padded, gate_step;
} slice;

INLINE void multiply_tile(const slice *t, float *sums, const float *x, i64 x_step, const float *w, int rows) {
    vec tile[TILE_ROWS][VECTORS] = {0};
    for (i64 k = 0; k < t->size; k++, w += WIDTH)
        UNROLLED for (int v = 0; v < VECTORS; v++)
            UNROLLED for (int r = 0; r < rows; r++) tile[r][v] += splat(x[r * x_step + k]) * load(w + v * LANES);
    UNROLLED for (int r = 0; r < rows; r++)
        UNROLLED for (int v = 0; v < VECTORS; v++) store(sums + r * t->padded + v * LANES, tile[r][v]);
}

/* Sets the sums of some gates to x R. Every other step goes backwards, to start with the panels still cached. */
static void multiply_gates(const slice *t, const float *x, i64 x_step, i64 first, i64 gates, i64 backwards) {
    i64 panels = t->padded / WIDTH;
    for (i64 i = 0; i < gates * panels; i++) {
        i64 panel = first * panels + (backwards ? gates * panels - 1 - i : i), row = 0;
        float *sums = t->sums + panel / panels * t->gate_step + panel % panels * WIDTH;
        const float *w = t->r + panel * t->size * WIDTH;
        for (; row + TILE_ROWS <= t->rows; row += TILE_ROWS)
            multiply_tile(t, sums + row * t->padded, x + row * x_step, x_step, w, TILE_ROWS);
        for (; row < t->rows; row++) multiply_tile(t, sums + row * t->padded, x + row * x_step, x_step, w, 1);
    }
}

static __attribute__((noinline)) vec fetch(const float *from, i64 count) { return load_some(from, count, 0); }

/* A gate's share from the state, with its bias, and its share from the input, at `i` in `row`. */
#define RECALLED(gate)                                               \
    (load(t->sums + (gate) * t->gate_step + row * t->padded + i) + \
     (t->bias ? fetch(t->bias + (gate) * size + i, size - i) : splat(0)))
#define PROJECTED(gate) fetch(projected + (gate) * size + i, size - i)
#define GATE(gate) (RECALLED(gate) + PROJECTED(gate))

/* Replaces the sums of a GRU's reset gate with the state that it lets through. */
static void reset_row(const slice *t, i64 row, const float *projected) {
    for (i64 i = 0, size = t->size; i < size; i += LANES)
        store(t->sums + t->gate_step + row * t->padded + i, gated(fetch(t->h + row * size + i, size - i), GATE(1)));
}

static void advance_row(const slice *t, i64 row, const float *projected, cell kind) {
    for (i64 i = 0, size = t->size; i < size; i += LANES) {
        float *h = t->h + row * size + i;
        vec next;
        if (kind == CELL_LSTM) { /* the input, output and forget gates, and the candidate */
            float *c = t->c + row * size + i;
            vec kept = gated(fetch(c, size - i), GATE(2)) + gated(vec_tanh(GATE(3)), GATE(0));
            store_some(c, kept, size - i);
            next = gated(vec_tanh(kept), GATE(1));
        } else if (kind == CELL_RNN) {
            next = vec_tanh(GATE(0));
        } else { /* the update and reset gates, and the candidate */
            vec candidate = vec_tanh((kind == CELL_GRU ? RECALLED(2) : gated(RECALLED(2), GATE(1))) + PROJECTED(2));
            next = candidate + gated(fetch(h, size - i) - candidate, GATE(0));
        }
        store_some(h, next, size - i);
    }
}

KERNEL(recur, recurrence) {
    i64 first = digit(&task, ceil_div(a->batch, a->task_rows)) * a->task_rows, direction = task;
    i64 size = a->size, padded = ceil_div(size, WIDTH) * WIDTH, row_step = a->gates * size;
    i64 state = (direction * a->batch + first) * size, gate_step = a->task_rows * padded;
    slice t = {
        .h = a->h + state, .c = a->c ? a->c + state : NULL, .sums = a->scratch + with->thread * a->gates * gate_step,
        .r = a->r + direction * row_step * padded, .bias = a->bias ? a->bias + (2 * direction + 1) * row_step : NULL,
        .rows = min(a->task_rows, a->batch - first), .size = size, .padded = padded, .gate_step = gate_step,
    };
    for (i64 row = 0; a->lengths && row < t.rows; row++) {
        i64 length = a->lengths[first + row];
        if (length < 0 || length > a->steps) return STATUS_BAD_LENGTH;
        if (!length) fill_floats(t.h + row * size, 0, size);
        if (!length && t.c) fill_floats(t.c + row * size, 0, size);
    }
    for (i64 done = 0; done < a->steps; done++) {
        i64 step = direction || a->reversed ? a->steps - 1 - done : done;
        const float *projected = a->projected + ((direction * a->steps + step) * a->batch + first) * row_step;
        multiply_gates(&t, t.h, size, 0, a->cell == CELL_GRU ? 2 : a->gates, done % 2);
        if (a->cell == CELL_GRU) {
            for (i64 row = 0; row < t.rows; row++) reset_row(&t, row, projected + row * row_step);
            multiply_gates(&t, t.sums + gate_step, padded, 2, 1, done % 2);
        }
        for (i64 row = 0; row < t.rows; row++) {
            float *y = a->y + step * a->directions * a->batch * size + state + row * size;
            /* Rows that have ended keep their state, so going backwards each starts at its own end. */
            if (a->lengths && step >= a->lengths[first + row]) {
                fill_floats(y, 0, size);
            } else {
                advance_row(&t, row, projected + row * row_step, a->cell);
                copy_floats(y, t.h + row * size, size);
            }
        }
    }
    return STATUS_OK;
}

#endif
