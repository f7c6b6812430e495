/* Vectors of LANES floats. Kernels are written once over these, and compiled for each instruction set. */
#pragma once

#include "kernel.h"

#ifndef LANES
#if defined __AVX512F__
#define LANES 16
#elif defined __AVX2__
#define LANES 8
#else
#define LANES 4
#endif
#endif

#if LANES == 16 || defined __aarch64__
#define REGISTERS 32
#elif defined __wasm__
#define REGISTERS 12 /* V8 has 15 on x86, and loads all of a step's operands before it uses any */
#else
#define REGISTERS 16
#endif

typedef float vec __attribute__((vector_size(4 * LANES)));
typedef int32_t ivec __attribute__((vector_size(4 * LANES)));
typedef uint32_t uvec __attribute__((vector_size(4 * LANES)));
typedef float unaligned_vec __attribute__((vector_size(4 * LANES), aligned(4), may_alias));

#define INFINITE __builtin_inff()

INLINE vec splat(float x) { return x - (vec){0}; }
INLINE vec load(const float *from) { return *(const unaligned_vec *)from; }
INLINE void store(float *to, vec x) { *(unaligned_vec *)to = x; }

INLINE vec choose(ivec mask, vec yes, vec no) { return (vec)((mask & (ivec)yes) | (~mask & (ivec)no)); }

/* For fewer than LANES floats. Nothing past them is touched. */
#if LANES == 16 && defined __AVX512F__
INLINE vec load_few(const float *from, i64 count, float fill) {
    return __builtin_ia32_loadups512_mask(from, splat(fill), (1u << max(count, 0)) - 1);
}
INLINE void store_few(float *to, vec x, i64 count) { __builtin_ia32_storeups512_mask(to, x, (1u << max(count, 0)) - 1); }
#elif LANES == 8 && defined __AVX2__
INLINE ivec first_lanes(i64 count) { return (ivec){0, 1, 2, 3, 4, 5, 6, 7} < (int32_t)count; }
INLINE vec load_few(const float *from, i64 count, float fill) {
    return choose(first_lanes(count), __builtin_ia32_maskloadps256((const vec *)from, first_lanes(count)), splat(fill));
}
INLINE void store_few(float *to, vec x, i64 count) { __builtin_ia32_maskstoreps256((vec *)to, first_lanes(count), x); }
#else
INLINE vec load_few(const float *from, i64 count, float fill) {
    vec x = splat(fill);
    UNROLLED for (int lane = 0; lane < LANES - 1 && lane < count; lane++) x[lane] = from[lane];
    return x;
}
INLINE void store_few(float *to, vec x, i64 count) {
    UNROLLED for (int lane = 0; lane < LANES - 1 && lane < count; lane++) to[lane] = x[lane];
}
#endif

/* The first `count` lanes come from memory, and the others are `fill`. */
INLINE vec load_some(const float *from, i64 count, float fill) {
    return __builtin_expect(count >= LANES, 1) ? load(from) : load_few(from, count, fill);
}

INLINE void store_some(float *to, vec x, i64 count) {
    __builtin_expect(count >= LANES, 1) ? store(to, x) : store_few(to, x, count);
}

/* Both give `x` where either is NaN, as x86's instructions do. */
#if LANES == 8 && defined __AVX2__
INLINE vec at_least(vec x, vec bound) { return __builtin_ia32_maxps256(bound, x); }
INLINE vec at_most(vec x, vec bound) { return __builtin_ia32_minps256(bound, x); }
#elif LANES == 4 && defined __SSE2__
INLINE vec at_least(vec x, vec bound) { return __builtin_ia32_maxps(bound, x); }
INLINE vec at_most(vec x, vec bound) { return __builtin_ia32_minps(bound, x); }
#elif LANES == 4 && defined __wasm_simd128__
INLINE vec at_least(vec x, vec bound) { return __builtin_wasm_pmax_f32x4(x, bound); }
INLINE vec at_most(vec x, vec bound) { return __builtin_wasm_pmin_f32x4(x, bound); }
#else
INLINE vec at_least(vec x, vec bound) { return choose(bound > x, bound, x); }
INLINE vec at_most(vec x, vec bound) { return choose(bound < x, bound, x); }
#endif

/* Both give NaN where either is NaN: a true comparison has all bits set, which is one. */
INLINE vec maximum(vec a, vec b) { return (vec)((ivec)at_least(a, b) | (b != b)); }
INLINE vec minimum(vec a, vec b) { return (vec)((ivec)at_most(a, b) | (b != b)); }

INLINE vec clamp(vec x, float low, float high) { return at_most(at_least(x, splat(low)), splat(high)); }
INLINE vec magnitude(vec x) { return (vec)((uvec)x & 0x7fffffffu); }
INLINE vec with_sign_of(vec x, vec sign) { return (vec)((uvec)magnitude(x) | ((uvec)sign & 0x80000000u)); }

/* To the nearest whole number, ties to even. From 2^23 on, every float is whole. */
INLINE vec vec_round(vec x) {
    return choose(magnitude(x) < 0x1p23f, with_sign_of(magnitude(x) + 0x1p23f - 0x1p23f, x), x);
}

INLINE float lane_sum(vec x) {
    UNROLLED for (int half = LANES / 2; half; half /= 2)
        UNROLLED for (int lane = 0; lane < half; lane++) x[lane] += x[lane + half];
    return x[0];
}

INLINE float lane_maximum(vec x) {
    float best = x[0];
    UNROLLED for (int lane = 1; lane < LANES; lane++) best = x[lane] > best ? x[lane] : best;
    return best;
}

/* For runs that do not overlap. The last vector overlaps the one before it, which spares a scalar tail. */
INLINE void copy_floats(float *to, const float *from, i64 count) {
    if (count < LANES) return store_few(to, load_few(from, count, 0), count);
    for (i64 i = 0; i < count - LANES; i += LANES) store(to + i, load(from + i));
    store(to + count - LANES, load(from + count - LANES));
}

INLINE void fill_floats(float *to, float value, i64 count) {
    i64 i = 0;
    for (; i + LANES <= count; i += LANES) store(to + i, splat(value));
    if (i < count) store_few(to + i, splat(value), count - i);
}
