/* Dot products of bytes, four to a lane, exact on every CPU.
 *
 * A file that uses them says COMPILE_ALSO_FOR(avxvnni, avx512vnni, dotprod).
 */
#pragma once

#include "pairs.h"

/* The right side is int8. The left is uint8, but Arm wants that signed too: its callers flip each top bit with
 * DOT_FLIP, which makes a code, and so its zero point, that much less. */
#if LANES == 4 && defined __aarch64__ && defined __ARM_FEATURE_DOTPROD
#define DOT_INSTRUCTION "sdot %0.4s, %1.16b, %2.16b" : "+w"(sums) : "w"(left), "w"(right)
enum { DOT_FLIP = 128 };
#else
#if LANES == 16 && defined __AVX512VNNI__
#define DOT_INSTRUCTION "vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(left), "v"(right)
#elif LANES == 8 && defined __AVXVNNI__
#define DOT_INSTRUCTION "%{vex%} vpdpbusd %2, %1, %0" : "+x"(sums) : "x"(left), "x"(right)
#endif
enum { DOT_FLIP = 0 };
#endif

/* Tests define this without the instruction, to run on any CPU what the others run. */
#ifdef DOT_INSTRUCTION
#define HAS_DOTS 1
#endif

/* Without the instruction, bytes are widened to 16 bits, because x86's older 8-bit products saturate. Half 0 of a
 * lane is its bytes 0 and 2, and half 1 the others, so that this takes no shuffle. */
INLINE pairs unsigned_half(uvec quads, int half) { return (pairs)((unsigned_pairs)quads >> 8 * half & 255); }
INLINE pairs signed_half(uvec quads, int half) { return (pairs)((unsigned_pairs)quads << (8 - 8 * half)) >> 8; }

/* Adds to each lane the four products of the bytes that `left` and `right` have there. */
INLINE uvec add_dots(uvec sums, uvec left, uvec right) {
#ifdef DOT_INSTRUCTION
    __asm__(DOT_INSTRUCTION);
#else
    UNROLLED for (int half = 0; half < 2; half++)
        sums += pair_products(unsigned_half(left, half), signed_half(right, half));
#endif
    return sums;
}

/* Four bytes, in every lane. */
INLINE uvec splat_quad(const void *from) {
    uint32_t quad;
    __builtin_memcpy(&quad, from, sizeof quad);
    return quad + (uvec){0};
}
