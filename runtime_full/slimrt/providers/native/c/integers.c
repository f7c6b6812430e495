/* The rarer operations on 64-bit integers. The mode is the operation. */
#include "double_functions.h"
#include "loops.h"

COMPILE_ONCE

#if KERNEL_INTEGERS

/* It wraps around. A negative exponent leaves a fraction, which is cut off. */
static uint64_t power(uint64_t base, uint64_t exponent) {
    uint64_t result = 1;
    if ((i64)exponent < 0 && base + 1 > 2) return 0;
    for (; exponent; exponent /= 2, base *= base) result *= exponent % 2 ? base : 1;
    return result;
}

/* Both conversions go by way of signed numbers, which every platform has instructions or helpers for. */
static double to_double(uint64_t x) { return (i64)(x >> 32) * 0x1p32 + (i64)(x & 0xffffffff); }

static uint64_t from_double(double x) {
    if (size_of(x) < 0x1p63) return (i64)x;
    return (uint64_t)1 << 63 | (x > 0 && x < 0x1p64 ? (i64)(x - 0x1p63) : 0);
}

static void compute_block(const nest *a, const block *b) {
    EACH_ELEMENT(b, row, column) {
        uint64_t x = AT(uint64_t, b, 1, row, column), y = AT(uint64_t, b, 2, row, column), result = 0;
        switch ((integer_op)a->mode) {
        /* A count that is negative or past the width shifts every bit out. */
        case INTEGER_OP_SHIFT_LEFT: result = y < 64 ? x << y : 0; break;
        case INTEGER_OP_SHIFT_RIGHT: result = (i64)x >> (y < 64 ? y : 63); break;
        case INTEGER_OP_UNSIGNED_SHIFT_RIGHT: result = y < 64 ? x >> y : 0; break;
        case INTEGER_OP_POWER: result = power(x, y); break;
        case INTEGER_OP_UNSIGNED_DIVIDE:
        case INTEGER_OP_UNSIGNED_MODULO:
            if (!y) *b->verdict = STATUS_ZERO_DIVISOR;
            else result = a->mode == INTEGER_OP_UNSIGNED_DIVIDE ? x / y : x % y;
            break;
        case INTEGER_OP_UNSIGNED_TO_DOUBLE: result = (double_bits){to_double(x)}.bits; break;
        case INTEGER_OP_DOUBLE_TO_UNSIGNED: result = from_double((double_bits){.bits = x}.real); break;
        }
        AT(uint64_t, b, 0, row, column) = result;
    }
}

KERNEL(integers, nest) { return walk_task(a, task, compute_block); }

#endif
