/* Rotary position embeddings: turns pairs of features of each head, and copies the features after them. */
#include "vector.h"

#if KERNEL_ROTARY

static void rotate_head(const rotation *a, float *y, const float *x, const float *cos, const float *sin) {
    i64 pairs = a->pairs;
    if (a->interleaved)
        for (i64 i = 0; i < pairs; i++) {
            y[2 * i] = x[2 * i] * cos[i] - x[2 * i + 1] * sin[i];
            y[2 * i + 1] = x[2 * i + 1] * cos[i] + x[2 * i] * sin[i];
        }
    else
        for (i64 half = 0; half < 2; half++, cos += a->second_angle, sin += a->second_angle)
            for (i64 i = 0, own = half * pairs, other = pairs - own; i < pairs; i += LANES) {
                vec turned = load_some(x + other + i, pairs - i, 0) * load_some(sin + i, pairs - i, 0);
                vec kept = load_some(x + own + i, pairs - i, 0) * load_some(cos + i, pairs - i, 0);
                store_some(y + own + i, half ? kept + turned : kept - turned, pairs - i);
            }
    copy_floats(y + 2 * pairs, x + 2 * pairs, a->width - 2 * pairs);
}

static uint64_t position_of(const rotation *a, i64 entry, i64 token) {
    i64 at = entry * a->batch.positions + token * a->tokens.positions;
    if (a->numbering == NUMBERING_LAST_KEY) return max(0, (i64)((const int32_t *)a->positions)[at] + 1 - a->tokens.size) + token;
    i64 given = ((const i64 *)a->positions)[at];
    return (uint64_t)given + (a->numbering == NUMBERING_FIRST && given >= 0 ? token : 0);
}

KERNEL(rotary, rotation) {
    i64 entry = task, first = digit(&entry, ceil_div(a->tokens.size, a->task_tokens)) * a->task_tokens;
    for (i64 token = first; token < min(a->tokens.size, first + a->task_tokens); token++) {
        uint64_t position = a->positions ? position_of(a, entry, token) : 0;
        if (position >= (uint64_t)a->table.size) return STATUS_BAD_INDEX;
        for (i64 head = 0; head < a->heads.size; head++) {
#define OFFSET(operand) (entry * a->batch.operand + token * a->tokens.operand + head * a->heads.operand)
            i64 angles = OFFSET(angles) + (i64)position * a->table.step;
            rotate_head(a, a->y + OFFSET(y), a->x + OFFSET(x), a->cos + angles, a->sin + angles);
        }
    }
    return STATUS_OK;
}

#endif
