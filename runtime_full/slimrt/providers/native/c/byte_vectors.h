/* Moves bytes in and out of vectors, at any alignment. A code gets a lane of its own for arithmetic. */
#pragma once

#include "vector.h"

enum { VECTOR_BYTES = 4 * LANES };

typedef uint8_t bytes __attribute__((vector_size(VECTOR_BYTES)));
typedef uint8_t lane_bytes __attribute__((vector_size(LANES)));

#if LANES == 16 && defined __AVX512BW__
#define HAS_BYTE_MASKS 1
INLINE uint64_t first_bits(i64 count) { return count >= 64 ? ~0ull : (1ull << count) - 1; }
#endif

INLINE uvec load_bytes(const void *from) {
    uvec x;
    __builtin_memcpy(&x, from, sizeof x);
    return x;
}

INLINE void store_bytes(void *to, uvec x) { __builtin_memcpy(to, &x, sizeof x); }

/* Fewer than VECTOR_BYTES, in pieces: a loop over them would become a call of libc. */
INLINE void copy_few_bytes(uint8_t *to, const uint8_t *from, i64 count) {
    UNROLLED for (int piece = VECTOR_BYTES / 2; piece; piece /= 2)
        if (count & piece) __builtin_memcpy(to, from, piece), to += piece, from += piece;
}

/* The first `count` bytes come from memory, and the others are zeros. */
INLINE uvec load_some_bytes(const void *from, i64 count) {
    if (__builtin_expect(count >= VECTOR_BYTES, 1)) return load_bytes(from);
    uvec x = {0};
#if HAS_BYTE_MASKS
    __asm__("vmovdqu8 %1, %0%{%2%}%{z%}" : "=v"(x) : "m"(*(const bytes *)from), "Yk"(first_bits(count)));
#else
    copy_few_bytes((uint8_t *)&x, from, count);
#endif
    return x;
}

INLINE void store_some_bytes(void *to, uvec x, i64 count) {
    if (__builtin_expect(count >= VECTOR_BYTES, 1)) return store_bytes(to, x);
#if HAS_BYTE_MASKS
    __asm__("vmovdqu8 %1, %0%{%2%}" : "+m"(*(bytes *)to) : "v"(x), "Yk"(first_bits(count)));
#else
    uvec spilled = x; /* or `x` itself would live in memory */
    copy_few_bytes(to, (const uint8_t *)&spilled, count);
#endif
}

/* LANES codes. GCC would widen, and below narrow, one lane at a time. */
INLINE ivec load_codes(const uint8_t *from) {
    ivec wide;
#if HAS_BYTE_MASKS || LANES == 8 && defined __AVX2__
    __asm__("vpmovzxbd %1, %0" : "=v"(wide) : "m"(*(const uint8_t(*)[LANES])from));
#elif LANES == 4 && defined __SSE2__
    int32_t quad;
    __builtin_memcpy(&quad, from, sizeof quad);
    wide = (ivec){quad};
    __asm__("punpcklbw %1, %0\n\tpunpcklwd %1, %0" : "+x"(wide) : "x"((ivec){0}));
#else
    lane_bytes narrow;
    __builtin_memcpy(&narrow, from, sizeof narrow);
    wide = __builtin_convertvector(narrow, ivec);
#endif
    return wide;
}

INLINE ivec load_some_codes(const uint8_t *from, i64 count) {
    if (__builtin_expect(count >= LANES, 1)) return load_codes(from);
    uvec few = load_some_bytes(from, count);
    return load_codes((const uint8_t *)&few);
}

/* The low byte of each of the first `count` lanes. */
INLINE void store_codes(uint8_t *to, ivec codes, i64 count) {
#if HAS_BYTE_MASKS
    if (__builtin_expect(count >= LANES, 1))
        __asm__("vpmovdb %1, %0" : "=m"(*(uint8_t(*)[LANES])to) : "v"(codes));
    else
        __asm__("vpmovdb %1, %0%{%2%}" : "+m"(*(uint8_t(*)[LANES])to) : "v"(codes), "Yk"(first_bits(count)));
#else
#if LANES == 8 && defined __AVX2__
    __asm__("vpshufb %1, %0, %0\n\tvpermd %0, %2, %0" : "+x"(codes) : "x"((ivec){0} + 0x0c080400), "x"((ivec){0, 4}));
#elif LANES == 4 && defined __SSE2__
    codes &= 255;
    __asm__("packuswb %0, %0\n\tpackuswb %0, %0" : "+x"(codes));
#else
    lane_bytes narrow = __builtin_convertvector(codes, lane_bytes);
    __builtin_memcpy(&codes, &narrow, sizeof narrow);
#endif
    if (__builtin_expect(count >= LANES, 1))
        __builtin_memcpy(to, &codes, LANES);
    else
        store_some_bytes(to, (uvec)codes, count);
#endif
}

/* Unsigned codes, after `flip`, less their zero point. Set in the low bits of 2^23, a code needs no conversion. */
INLINE vec centred(ivec codes, int zero, int flip) { return (vec)(codes ^ (0x4b000000 | flip)) - (0x1p23f + zero); }

/* Rounds multiples of a scale to the codes, in each lane's low byte. NaN becomes the lowest. */
INLINE ivec to_codes(vec steps, int zero, int flip) {
    steps = at_most(at_least(splat(-zero), steps), splat(255 - zero));
    return (ivec)(steps + 0x1.8p23f) + (zero ^ flip); /* the sum is rounded, and has the whole number in its low bits */
}
