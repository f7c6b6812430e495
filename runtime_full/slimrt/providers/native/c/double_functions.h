/* Elementary functions of one double, right to a few units in the last place. Series keep the code short. */
#pragma once

#include "kernel.h"

#define FUNCTION static __attribute__((unused, noinline))
#define UNBOUNDED __builtin_inf()
#define NOT_A_NUMBER __builtin_nan("")
#define PI 3.141592653589793
#define LN2_LEADING 0x1.62e42feep-1 /* short enough that its product with an exponent is exact */
#define LN2_REST 0x1.a39ef35793c76p-33

typedef union {
    double real;
    uint64_t bits;
} double_bits;

INLINE double size_of(double x) { return __builtin_fabs(x); }
INLINE double signed_as(double x, double sign) { return __builtin_copysign(x, sign); }
INLINE double limited(double x, double low, double high) { return x < low ? low : x > high ? high : x; }
INLINE double two_to(int exponent) { return (double_bits){.bits = (uint64_t)(exponent + 1023) << 52}.real; }

/* Both give NaN where either is NaN. */
INLINE double larger(double a, double b) { return b > a || b != b ? b : a; }
INLINE double smaller(double a, double b) { return b < a || b != b ? b : a; }

/* Ties go to even. From 2^52 on, every double is whole. */
FUNCTION double rounded(double x) { return size_of(x) < 0x1p52 ? signed_as(size_of(x) + 0x1p52 - 0x1p52, x) : x; }

/* e^x - 1, for x within about 0.35 of zero. */
FUNCTION double small_expm1(double x) {
    double series = 1;
    for (int term = 14; term > 1; term--) series = 1 + series * (x * (1. / term));
    return series * x;
}

FUNCTION double exponential(double x) {
    if (x != x) return x;
    x = limited(x, -750, 710);
    int whole = (int)rounded(x * 1.4426950408889634), half = whole / 2;
    /* In two steps, so that the result overflows and underflows by itself. */
    return (1 + small_expm1(x - whole * LN2_LEADING - whole * LN2_REST)) * two_to(half) * two_to(whole - half);
}

FUNCTION double exponential_less_one(double x) { return size_of(x) < 0.35 ? small_expm1(x) : exponential(x) - 1; }

/* s + s z / 3 + s z^2 / 5 + ..., for a small s: atanh(s) where z is s^2, and atan(s) where it is -s^2. */
FUNCTION double odd_series(double s, double z) {
    double series = 0;
    for (int odd = 23; odd > 0; odd -= 2) series = series * z + 1. / odd;
    return series * s;
}

FUNCTION double logarithm(double x) {
    if (!(x > 0 && x < UNBOUNDED)) return x == 0 ? -UNBOUNDED : x < 0 ? NOT_A_NUMBER : x;
    int shift = x < 0x1p-1022 ? 54 : 0;
    double_bits parts = {x * two_to(shift)};
    int exponent = (int)((i64)(parts.bits - 0x3fe6a09e667f3bcd) >> 52); /* leaves from sqrt(1/2) to sqrt(2) */
    parts.bits -= (uint64_t)exponent << 52;
    double s = (parts.real - 1) / (parts.real + 1);
    return (exponent - shift) * LN2_LEADING + ((exponent - shift) * LN2_REST + 2 * odd_series(s, s * s));
}

/* The quotient makes up for what the sum rounded away. */
FUNCTION double logarithm_of_one_plus(double x) {
    double sum = 1 + x;
    if (sum == 1 || sum == UNBOUNDED) return x;
    return logarithm(sum) + (sum > 0 ? (x - (sum - 1)) / sum : 0);
}
