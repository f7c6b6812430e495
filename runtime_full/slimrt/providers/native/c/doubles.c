/* One operation of a formula on float64. The mode is the operation, and the table has its two constants. */
#include "double_functions.h"
#include "loops.h"

COMPILE_ONCE

#if KERNEL_DOUBLES

static double hyperbolic_tangent(double x) {
    double growth = exponential_less_one(2 * limited(size_of(x), 0, 20));
    return signed_as(growth / (growth + 2), x);
}

/* By a series whose terms are all positive, so that nothing cancels. */
static double error_function(double x) {
    if (!(size_of(x) < 6)) return x == x ? signed_as(1, x) : x;
    double sum = x, term = x;
    for (int odd = 3; size_of(term) > size_of(sum) * 0x1p-55; odd += 2) sum += term *= 2 * x * x / odd;
    return limited(1.1283791670955126 * exponential(-x * x) * sum, -1, 1);
}

static double gated_by(double x, double gate) { return x / (1 + exponential(-gate)); }

/* 64 binary digits of 1 / (2 pi), from `start` places after its point. That may be down to -64. */
static uint64_t digits_of_a_turn(int start) {
    static const uint64_t words[] = {
        0, 0x28be60db9391054a, 0x7f09d5f47d4d3770, 0x36d8a5664f10e410, 0x7f9458eaf7aef158, 0x6dc91b8e909374b8,
        0x01924bba82746487, 0x3f877ac72c4a69cf, 0xba208d7d4baed121, 0x3a671c09ad17df90, 0x4e64758e60d4ce7d,
        0x272117e2ef7e4a0e, 0xc7fe25fff7816603, 0xfbcbc462d6829b47, 0xdb4d9fb3c9f2c26d, 0xd3d18fd9a797fa8b,
        0x5d49eeb1faf97c5e, 0xcf41ce7de294a4ba, 0x9afed7ec47e35742,
    };
    int word = (start + 64) / 64, shift = (start + 64) % 64;
    return words[word] << shift | words[word + 1] >> 1 >> (63 - shift);
}

/* What is left of a finite x after the nearest number of quarter turns, which it adds to `quarters`. */
static double reduced_angle(double x, int *quarters) {
    if (size_of(x) < 0x1p20) { /* Cody and Waite's method: pi / 2 in parts whose products are exact */
        double whole = rounded(x * (2 / PI));
        *quarters += (int)whole;
        return whole ? x - whole * 0x1.921fb544p0 - whole * 0x1.0b4611a6p-34 - whole * 0x1.3198a2e037073p-69 : x;
    }
    /* Payne and Hanek's, as in rare_functions.h. */
    uint64_t bits = (double_bits){x}.bits, whole = (bits & 0xfffffffffffff) | 0x10000000000000;
    int exponent = (int)(bits >> 52 & 0x7ff) - 1075;
    uint64_t next = digits_of_a_turn(exponent + 64), high = whole >> 32, low = whole & 0xffffffff;
    uint64_t turns = whole * digits_of_a_turn(exponent) + high * (next >> 32) + (low * (next >> 32) >> 32);
    turns += high * (next & 0xffffffff) >> 32;
    if (x < 0) turns = -turns;
    *quarters += (int)((turns + ((uint64_t)1 << 61)) >> 62);
    return (i64)(turns << 2) * (0x1p-65 * PI);
}

/* The sine of x and some quarter turns more. */
static double sine(double x, int quarters) {
    if (!(size_of(x) < UNBOUNDED)) return NOT_A_NUMBER;
    double r = reduced_angle(x, &quarters), series = 1;
    int is_cosine = quarters & 1;
    for (int term = 19 - is_cosine; term > 1; term -= 2) series = 1 - series * (r * r / (term * (term - 1)));
    return (is_cosine ? series : series * r) * (quarters & 2 ? -1 : 1);
}

/* Halving the angle three times makes the series short. */
static double arctangent(double x) {
    if (size_of(x) < 0x1p-27) return x;
    x = limited(x, -0x1p60, 0x1p60);
    for (int i = 0; i < 3; i++) x /= 1 + __builtin_sqrt(1 + x * x);
    return 8 * odd_series(x, -x * x);
}

/* Small whole exponents multiply, so that a result which a double can hold is exact. */
static double power(double x, double y) {
    int is_whole = rounded(y) == y;
    double base = size_of(x), result = 1;
    if (x == 1 || y == 0 || (x == -1 && size_of(y) == UNBOUNDED)) return 1;
    if (x < 0 && x > -UNBOUNDED && !is_whole) return NOT_A_NUMBER;
    if (y == 0.5) return __builtin_sqrt(base);
    if (is_whole && size_of(y) <= 2048) {
        for (int left = (int)size_of(y); left; left /= 2, base *= base) result *= left % 2 ? base : 1;
        if (y < 0) result = result == UNBOUNDED ? exponential(y * logarithm(size_of(x))) : 1 / result;
    } else {
        result = exponential(y * logarithm(base));
    }
    return is_whole && rounded(y / 2) != y / 2 ? signed_as(result, x) : result;
}

/* Exact, with the sign of x: long division, in which every difference fits. */
static double remainder_of(double x, double y) {
    double left = size_of(x), divisor = size_of(y), part = divisor;
    if (!(left < UNBOUNDED && divisor > 0)) return NOT_A_NUMBER;
    if (left < divisor) return x;
    while (2 * part <= left) part *= 2;
    for (; part >= divisor; part = part > divisor ? part / 2 : 0) left -= left >= part ? part : 0;
    return signed_as(left, x);
}

/* With the sign of y. */
static double modulo(double x, double y) {
    double left = remainder_of(x, y);
    return left == 0 ? signed_as(0, y) : (left < 0) != (y < 0) ? left + y : left;
}

#define EACH(expression)                                                                        \
    for (i64 i = 0; i < b->columns; i++) {                                                      \
        __attribute__((unused)) double x = AT(double, b, 1, row, i), y = AT(double, b, 2, row, i); \
        AT(double, b, 0, row, i) = (expression);                                                \
    }                                                                                           \
    break

static void compute_block(const nest *a, const block *b) {
    double p = ((const double *)a->table)[0], q = ((const double *)a->table)[1];
    volatile double hidden = -0.0; /* keeps a product from fusing with a sum, as in formula.c */
    double nothing = hidden;
    for (i64 row = 0; row < b->rows; row++)
        switch ((double_op)a->mode) {
        case DOUBLE_OP_AFFINE: EACH(x * p + nothing + q);
        case DOUBLE_OP_ADD: EACH(x + y);
        case DOUBLE_OP_SUBTRACT: EACH(x - y);
        case DOUBLE_OP_MULTIPLY: EACH(x * y);
        case DOUBLE_OP_DIVIDE: EACH(x / y);
        case DOUBLE_OP_DIVIDE_BY: EACH(x / p);
        case DOUBLE_OP_MAXIMUM: EACH(larger(x, y));
        case DOUBLE_OP_MINIMUM: EACH(smaller(x, y));
        case DOUBLE_OP_CLIP: EACH(limited(x < p ? p : x, -UNBOUNDED, q));
        case DOUBLE_OP_ABS: EACH(size_of(x));
        case DOUBLE_OP_SQRT: EACH(__builtin_sqrt(x));
        case DOUBLE_OP_EXP: EACH(exponential(x));
        case DOUBLE_OP_EXPM1: EACH(exponential_less_one(x));
        case DOUBLE_OP_LOG: EACH(logarithm(x));
        case DOUBLE_OP_TANH: EACH(hyperbolic_tangent(x));
        case DOUBLE_OP_ERF: EACH(error_function(x));
        case DOUBLE_OP_GELU: EACH(x / 2 * (1 + error_function(x * 0.7071067811865476)));
        case DOUBLE_OP_FAST_GELU: EACH(gated_by(x, x * (1.5957691216057308 + 0.07135481627260025 * x * x)));
        case DOUBLE_OP_SIGMOID: EACH(gated_by(1, x));
        case DOUBLE_OP_SWISH: EACH(gated_by(x, x * p));
        case DOUBLE_OP_HARD_SWISH: EACH(x * limited(x / 6 + 0.5, 0, 1));
        case DOUBLE_OP_PRELU: EACH(x < 0 ? x * y : x);
        case DOUBLE_OP_LEAKY_RELU: EACH(x < 0 ? x * p : x);
        case DOUBLE_OP_ROUND: EACH(rounded(x));
        case DOUBLE_OP_FLOOR: EACH(rounded(x) > x ? rounded(x) - 1 : rounded(x));
        case DOUBLE_OP_SIGN: EACH(size_of(x) > 0 ? signed_as(1, x) : size_of(x));
        case DOUBLE_OP_LOG1P: EACH(logarithm_of_one_plus(x));
        case DOUBLE_OP_SINE: EACH(sine(x, (int)(-2 * p)));
        case DOUBLE_OP_POWER: EACH(power(x, y));
        case DOUBLE_OP_REPLACE_NAN: EACH(x == x ? x : p);
        case DOUBLE_OP_ATAN: EACH(arctangent(x));
        case DOUBLE_OP_COPY_SIGN: EACH(signed_as(x, y));
        case DOUBLE_OP_REMAINDER: EACH(remainder_of(x, y));
        case DOUBLE_OP_MODULO: EACH(modulo(x, y));
        }
}

KERNEL(doubles, nest) { return walk_task(a, task, compute_block); }

#endif
