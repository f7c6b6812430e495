/* Uniform floats from 0 up to 1, by Steele, Lea and Flood's SplitMix64.
 *
 * Each run starts a sequence of its own, from the seed and the run's number, so runs at once share only the counter.
 */
#include "kernel.h"

COMPILE_ONCE

#if KERNEL_RANDOM

INLINE uint64_t mixed(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

KERNEL(random, drawing) {
    (void)task;
    uint32_t run = a->runs ? __atomic_fetch_add(a->runs, 1, __ATOMIC_RELAXED) : 0;
    uint64_t state = mixed((uint64_t)a->seed << 32 | run);
    for (i64 i = 0; i < a->count; i++) a->y[i] = (int32_t)(mixed(state += 0x9e3779b97f4a7c15) >> 40) * 0x1p-24f;
    return STATUS_OK;
}

#endif
