/* Vectors of 16-bit numbers, two in each lane: what 8-bit codes are widened to for exact products. */
#pragma once

#include "vector.h"

#if defined __ARM_NEON
#include <arm_neon.h>
#elif defined __wasm_simd128__
#include <wasm_simd128.h>
#endif

typedef int16_t pairs __attribute__((vector_size(4 * LANES)));
typedef uint16_t unsigned_pairs __attribute__((vector_size(4 * LANES)));

/* In each lane, the sum of the products of its two halves. */
INLINE uvec pair_products(pairs a, pairs b) {
#if LANES == 16 && defined __AVX512BW__
    uvec sums; /* compilers do not agree on a builtin for this */
    __asm__("vpmaddwd %2, %1, %0" : "=v"(sums) : "v"(a), "v"(b));
    return sums;
#elif LANES == 8 && defined __AVX2__
    return (uvec)__builtin_ia32_pmaddwd256(a, b);
#elif LANES == 4 && defined __SSE2__
    return (uvec)__builtin_ia32_pmaddwd128(a, b);
#elif LANES == 4 && defined __aarch64__
    int16x8_t left = (int16x8_t)a, right = (int16x8_t)b;
    return (uvec)vpaddq_s32(vmull_s16(vget_low_s16(left), vget_low_s16(right)), vmull_high_s16(left, right));
#elif LANES == 4 && defined __ARM_NEON
    int16x8_t left = (int16x8_t)a, right = (int16x8_t)b;
    int32x4_t low = vmull_s16(vget_low_s16(left), vget_low_s16(right));
    int32x4_t high = vmull_s16(vget_high_s16(left), vget_high_s16(right));
    return (uvec)vcombine_s32(vpadd_s32(vget_low_s32(low), vget_high_s32(low)), vpadd_s32(vget_low_s32(high), vget_high_s32(high)));
#elif LANES == 4 && defined __wasm_simd128__
    return (uvec)wasm_i32x4_dot_i16x8((v128_t)a, (v128_t)b);
#else
    return (uvec)(((ivec)((uvec)a << 16) >> 16) * ((ivec)((uvec)b << 16) >> 16) + ((ivec)a >> 16) * ((ivec)b >> 16));
#endif
}
