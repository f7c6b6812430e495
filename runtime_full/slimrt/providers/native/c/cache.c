/* Adds tokens to a cache of keys or values, each entry of the batch at its own place. A task is one head.
 *
 * Both caches are dense (batch, heads, capacity, width). Where they are one buffer, only the new tokens move.
 */
#include "vector.h"

#if KERNEL_CACHE

COMPILE_ONCE

KERNEL(cache, caching) {
    i64 entry = task, head = digit(&entry, a->heads.size), tokens = a->tokens.size, width = a->width;
    i64 start = max(0, (i64)a->last_keys[entry] + 1 - tokens);
    if (start > min(a->past_capacity, a->capacity - tokens)) return STATUS_BAD_LENGTH;
    float *present = a->present + task * a->capacity * width;
    if (a->present != a->past) {
        if (start) copy_floats(present, a->past + task * a->past_capacity * width, start * width);
        fill_floats(present + (start + tokens) * width, 0, (a->capacity - start - tokens) * width);
    }
    const float *x = a->x + entry * a->entry_step + head * a->heads.step;
    for (i64 token = 0; token < tokens; token++)
        copy_floats(present + (start + token) * width, x + token * a->tokens.step, width);
    return STATUS_OK;
}

#endif
