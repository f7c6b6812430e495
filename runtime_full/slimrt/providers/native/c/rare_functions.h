/* Functions that few models spend time in. They are not inlined, and some compute in double for short code. */
#pragma once

#include "functions.h"

#define RARE static __attribute__((noinline))

typedef double wide_vec __attribute__((vector_size(8 * LANES)));

#define WIDE(x) __builtin_convertvector(x, wide_vec)
#define NARROW(x) __builtin_convertvector(x, vec)
#define WIDE_ROUND(x) ((x) + 0x1.8p52 - 0x1.8p52)

INLINE vec vec_floor(vec x) { return choose(vec_round(x) > x, vec_round(x) - 1, vec_round(x)); }

/* For x from 0 to 1. The quotient makes up for what the sum rounded away. */
RARE vec vec_log1p(vec x) {
    vec sum = 1 + x;
    return vec_log(sum) + (x - (sum - 1)) / sum;
}

/* 64 binary digits of 1 / (2 pi), after the first `skipped` of its fraction. */
INLINE uint64_t turn_digits(int skipped) {
    static const uint64_t words[] = {0x28be60db9391054a, 0x7f09d5f47d4d3770, 0x36d8a5664f10e410, 0x7f9458eaf7aef158};
    return words[skipped / 64] << skipped % 64 | words[skipped / 64 + 1] >> 1 >> (63 - skipped % 64);
}

/* x / pi modulo 2, for a finite x from 2^23 on, by Payne and Hanek's method: x is a whole number times a power of
 * two, and the digits that this power moves before the point only make whole turns. */
RARE double huge_phase(uint32_t x) {
    uint64_t whole = (x & 0x7fffff) | 0x800000;
    int exponent = (x >> 23 & 0xff) - 150;
    uint64_t turns = whole * turn_digits(exponent) + (whole * (turn_digits(exponent + 64) >> 32) >> 32);
    return (i64)turns * (x >> 31 ? -0x1p-63 : 0x1p-63);
}

/* The sine of x less some half turns: -0.5 of them make it the cosine. */
RARE vec vec_sine(vec x, float half_turns) {
    wide_vec phase = WIDE(x) * 0x1.45f306d0p-2; /* few enough digits of 1 / pi that the product is exact */
    phase = phase - 2 * WIDE_ROUND(phase / 2) + WIDE(x) * 7.340831634506093e-10;
    ivec is_huge = (magnitude(x) >= 0x1p23f) & (magnitude(x) < INFINITE);
    for (int lane = 0; lane < LANES; lane++)
        if (is_huge[lane]) phase[lane] = huge_phase(((uvec)x)[lane]);
    phase -= (double)half_turns;
    wide_vec whole = WIDE_ROUND(phase);
    vec r = NARROW((phase - whole) * 3.141592653589793), z = r * r;
    vec series = (((z * (1.f / 6227020800) - 1.f / 39916800) * z + 1.f / 362880) * z - 1.f / 5040) * z + 1.f / 120;
    vec y = with_sign_of((series * z - 1.f / 6) * z * r + r, r);
    return choose(magnitude(NARROW(whole)) == 1, -y, y);
}

/* x to the power of a half, which unlike the square root is positive at minus zero and at minus infinity. */
INLINE vec vec_half_power(vec x) { return vec_sqrt(choose(x == -INFINITE, -x, x + 0)); }

/* Exact wherever a float can hold the result, which a model that rounds 2^n down relies on. */
RARE vec vec_power(vec x, vec y) {
    vec size = magnitude(x), finite_y = clamp(y, -0x1p40f, 0x1p40f);
    ivec subnormal = size < 0x1p-126f;
    uvec bits = (uvec)choose(subnormal, size * 0x1p24f, size);
    ivec exponent = (ivec)(bits - 0x3f3504f3u) >> 23; /* as in vec_log */
    wide_vec mantissa = WIDE((vec)(bits - ((uvec)exponent << 23))), s = (mantissa - 1) / (mantissa + 1), series = {0};
    for (double odd = 15; odd > 0; odd -= 2) series = series * (s * s) + 1 / odd;
    wide_vec binary_log = (WIDE(exponent - (subnormal & 24)) + series * s * 2.8853900817779268) * WIDE(finite_y);

    vec whole = NARROW(WIDE_ROUND(binary_log)), limited = choose(whole == whole, clamp(whole, -200, 200), splat(0));
    wide_vec rest = (binary_log - WIDE_ROUND(binary_log)) * 0.6931471805599453, growth = {0};
    for (double term = 10; term > 0; term--) growth = (growth + 1) * rest * (1 / term);
    ivec shift = __builtin_convertvector(limited, ivec);
    vec power = NARROW(growth + 1) * power_of_two(shift >> 1) * power_of_two(shift - (shift >> 1));

    ivec is_extreme = (size == 0) | (size == INFINITE), is_whole = vec_round(y) == y;
    power = choose(is_extreme, choose((size == 0) == (y < 0), splat(INFINITE), splat(0)), power);
    power = choose(is_whole & (vec_round(y / 2) != y / 2), with_sign_of(power, x), power);
    ivec is_nan = (x != x) | (y != y) | ((x < 0) & ~is_whole & ~is_extreme);
    return choose((x == 1) | (y == 0), splat(1), (vec)((ivec)power | is_nan));
}
