/* Elementary functions of vectors, right to a few units in the last place. The polynomials are minimax fits. */
#pragma once

#include "vector.h"

#define LN2_HIGH 0.693359375f /* short enough that its product with an exponent is exact */
#define LN2_LOW -2.12194440e-4f

INLINE vec power_of_two(ivec exponent) { return (vec)((uvec)(exponent + 127) << 23); }

/* Splits e^x into 2^exponent * (1 + result). */
INLINE vec reduced_exp(vec x, ivec *exponent) {
    const vec rounder = splat(0x1.8p23f); /* adding it leaves a whole number in the low bits */
    vec shifted = x * 1.44269504f + rounder, whole = shifted - rounder;
    *exponent = (ivec)((uvec)shifted << 16) >> 16;
    vec r = x - whole * LN2_HIGH - whole * LN2_LOW;
    vec curve = (((0.0013946487f * r + 0.00836660751f) * r + 0.0416662815f) * r + 0.166665428f) * r + 0.5f;
    return curve * r * r + r;
}

INLINE vec vec_exp(vec x) {
    ivec exponent;
    vec mantissa = reduced_exp(clamp(x, -105, 89), &exponent) + 1;
    /* In two steps, so that the result overflows and underflows by itself. */
    return mantissa * power_of_two(exponent >> 1) * power_of_two(exponent - (exponent >> 1));
}

/* e^x for x below 88. It gives 0 in place of subnormal results, which are slow to compute with. */
INLINE vec quick_exp(vec x) {
    ivec exponent;
    vec rest = reduced_exp(at_least(x, splat(-88)), &exponent), scale = power_of_two(exponent);
    return rest * scale + scale;
}

/* e^x - 1 for x between -87 and 88. */
INLINE vec quick_expm1(vec x) {
    ivec exponent;
    vec rest = reduced_exp(x, &exponent), scale = power_of_two(exponent);
    return rest * scale + (scale - 1);
}

/* x times the sigmoid of `gate`. Far enough below zero, the divisor becomes infinite. */
INLINE vec gated(vec x, vec gate) {
    ivec exponent;
    vec mantissa = reduced_exp(clamp(-gate, -30, 89), &exponent) + 1;
    return x / (mantissa * power_of_two(exponent) + 1);
}

INLINE vec vec_sigmoid(vec x) { return gated(splat(1), x); }

INLINE vec vec_tanh(vec x) {
    vec growth = quick_expm1(clamp(x + x, -20, 20));
    return with_sign_of(growth / (growth + 2), x); /* for minus zero */
}

/* The logarithm of erfc, for x from 0 to 4. */
INLINE vec log_erfc(vec x) {
    vec high = ((-4.07041444e-5f * x + 3.80972232e-4f) * x - 1.25166415e-3f) * x - 2.05833531e-4f;
    return ((((high * x + 0.0193218021f) * x - 0.102814442f) * x - 0.636616492f) * x - 1.12837921f) * x;
}

INLINE vec vec_erf(vec x) { return with_sign_of(quick_expm1(log_erfc(at_most(magnitude(x), splat(4)))), x); }

/* The normal distribution's share beyond x, for x from 0 to 5.7, as a power of two. The terms are summed in pairs,
 * by Estrin's scheme: in one chain, each would wait for the last, which takes twice as long. */
INLINE vec normal_tail(vec x) {
    vec z = x * x, high = (8.85182262e-6f * x - 5.76446154e-5f) * z + (-4.0713685e-4f * x + 7.36334532e-3f);
    vec power = high * (z * z) + ((-0.052666756f * x - 0.459164279f) * z + (-1.15110884f * x - 1));
    vec shifted = power + 0x1.8p23f, r = power - (shifted - 0x1.8p23f), s = r * r;
    vec curve = (1.32647423e-3f * r + 9.67151798e-3f) * s + (0.0555073376f * r + 0.24022242f);
    return (vec)((uvec)(curve * s + (0.693146978f * r + 1)) + ((uvec)shifted << 23));
}

INLINE vec vec_gelu(vec x) {
    vec tail = choose(magnitude(x) < 5.7f, normal_tail(at_most(magnitude(x), splat(5.7f))), splat(0));
    return x * choose(x < 0, tail, 1 - tail);
}

INLINE vec vec_log(vec x) {
    ivec subnormal = x < 0x1p-126f;
    uvec bits = (uvec)choose(subnormal, x * 0x1p24f, x);
    ivec exponent = (ivec)(bits - 0x3f3504f3u) >> 23; /* leaves a mantissa between sqrt(1/2) and sqrt(2) */
    vec mantissa = (vec)(bits - ((uvec)exponent << 23)), s = (mantissa - 1) / (mantissa + 1), z = s * s;
    vec series = s * (2 + z * (2.f / 3 + z * (2.f / 5 + z * (2.f / 7 + z * (2.f / 9)))));
    vec whole = __builtin_convertvector(exponent - (subnormal & 24), vec);
    vec y = whole * LN2_HIGH + (whole * LN2_LOW + series);
    y = choose(x == 0, splat(-INFINITE), choose(x < INFINITE, y, x));
    return (vec)((ivec)y | (x < 0));
}

INLINE vec vec_sqrt(vec x) {
    UNROLLED for (int lane = 0; lane < LANES; lane++) x[lane] = __builtin_sqrtf(x[lane]);
    return x;
}
