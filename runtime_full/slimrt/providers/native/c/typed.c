/* Elementwise work on any plain type: casts, comparisons, logic and integer arithmetic.
 *
 * A chunk of each operand is widened to int64 or double, which hold every value exactly. So an operation is
 * written once and not for each type, and narrowing the result wraps it around as the type itself would.
 */
#include "loops.h"

COMPILE_ONCE

#if KERNEL_TYPED

enum { CHUNK = 128 };

typedef union {
    i64 whole;
    uint64_t bits; /* for arithmetic that may wrap around */
    double real;
} number;

#define EACH(statement)                         \
    for (i64 i = 0; i < count; i++) statement; \
    break
#define ITEM(type) (*(type *)(data + i * step))

static void widen(number *x, const char *data, i64 step, i64 count, dtype type) {
    switch (type) {
    case DTYPE_BOOL: EACH(x[i].whole = ITEM(uint8_t) != 0);
    case DTYPE_UINT8: EACH(x[i].whole = ITEM(uint8_t));
    case DTYPE_INT8: EACH(x[i].whole = ITEM(int8_t));
    case DTYPE_UINT16: EACH(x[i].whole = ITEM(uint16_t));
    case DTYPE_INT16: EACH(x[i].whole = ITEM(int16_t));
    case DTYPE_UINT32: EACH(x[i].whole = ITEM(uint32_t));
    case DTYPE_INT32: EACH(x[i].whole = ITEM(int32_t));
    case DTYPE_INT64: EACH(x[i].whole = ITEM(i64));
    case DTYPE_FLOAT32: EACH(x[i].real = ITEM(float));
    case DTYPE_FLOAT64: EACH(x[i].real = ITEM(double));
    }
}

static void narrow_whole(char *data, i64 step, const number *x, i64 count, dtype type) {
    switch (type) {
    case DTYPE_BOOL: EACH(ITEM(uint8_t) = x[i].whole != 0);
    case DTYPE_UINT8: case DTYPE_INT8: EACH(ITEM(uint8_t) = x[i].bits);
    case DTYPE_UINT16: case DTYPE_INT16: EACH(ITEM(uint16_t) = x[i].bits);
    case DTYPE_UINT32: case DTYPE_INT32: EACH(ITEM(uint32_t) = x[i].bits);
    case DTYPE_INT64: EACH(ITEM(i64) = x[i].whole);
    case DTYPE_FLOAT32: EACH(ITEM(float) = x[i].whole);
    case DTYPE_FLOAT64: EACH(ITEM(double) = x[i].whole);
    }
}

static void narrow_real(char *data, i64 step, number *x, i64 count, dtype type) {
    switch (type) {
    case DTYPE_BOOL: EACH(ITEM(uint8_t) = x[i].real != 0);
    case DTYPE_FLOAT32: EACH(ITEM(float) = x[i].real);
    case DTYPE_FLOAT64: EACH(ITEM(double) = x[i].real);
    default: {
        /* C leaves what does not fit undefined. It becomes the lowest number, as x86's instructions have it. */
        i64 lowest = type == DTYPE_INT32 ? INT32_MIN : INT64_MIN;
        for (i64 i = 0; i < count; i++)
            x[i].whole = __builtin_fabs(x[i].real) < -(double)lowest ? (i64)x[i].real : lowest;
        narrow_whole(data, step, x, count, type);
    }
    }
}

static status divide(number *x, i64 divisor, typed_op kind) {
    if (!divisor) return STATUS_ZERO_DIVISOR;
    /* The lowest number divided by -1 would trap. */
    i64 quotient = divisor == -1 ? (i64)-x->bits : x->whole / divisor, rest = divisor == -1 ? 0 : x->whole % divisor;
    int wraps = kind == TYPED_OP_MOD && rest && (rest ^ divisor) < 0;
    x->whole = kind == TYPED_OP_DIV ? quotient : wraps ? rest + divisor : rest;
    return STATUS_OK;
}

#define COMPARE(sign) EACH(x[i].whole = is_real ? x[i].real sign y[i].real : x[i].whole sign y[i].whole)

static status combine(number *x, const number *y, i64 count, typed_op kind, int is_real) {
    switch (kind) {
    case TYPED_OP_EQUAL: COMPARE(==);
    case TYPED_OP_LESS: COMPARE(<);
    case TYPED_OP_LESS_OR_EQUAL: COMPARE(<=);
    case TYPED_OP_ADD: EACH(x[i].bits += y[i].bits);
    case TYPED_OP_SUB: EACH(x[i].bits -= y[i].bits);
    case TYPED_OP_MUL: EACH(x[i].bits *= y[i].bits);
    case TYPED_OP_MAX: EACH(x[i].whole = max(x[i].whole, y[i].whole));
    case TYPED_OP_MIN: EACH(x[i].whole = min(x[i].whole, y[i].whole));
    case TYPED_OP_AND: EACH(x[i].bits &= y[i].bits);
    case TYPED_OP_OR: EACH(x[i].bits |= y[i].bits);
    case TYPED_OP_XOR: EACH(x[i].bits ^= y[i].bits);
    default: EACH(if (divide(x + i, y[i].whole, kind) != STATUS_OK) return STATUS_ZERO_DIVISOR);
    }
    return STATUS_OK;
}

static void compute_block(const nest *a, const block *b) {
    const recipe *r = a->table;
    int is_real = r->operands >= DTYPE_FLOAT32;
    number x[CHUNK], y[CHUNK];
    for (i64 row = 0; row < b->rows; row++)
        for (i64 column = 0; column < b->columns; column += CHUNK) {
            i64 count = min(CHUNK, b->columns - column);
            widen(x, &AT(char, b, 1, row, column), b->column_step[1], count, r->operands);
            if (r->operation != TYPED_OP_CAST) {
                widen(y, &AT(char, b, 2, row, column), b->column_step[2], count, r->operands);
                if (combine(x, y, count, r->operation, is_real) != STATUS_OK) *b->verdict = STATUS_ZERO_DIVISOR;
            }
            char *result = &AT(char, b, 0, row, column);
            if (is_real && r->operation == TYPED_OP_CAST)
                narrow_real(result, b->column_step[0], x, count, r->result);
            else
                narrow_whole(result, b->column_step[0], x, count, r->result);
        }
}

KERNEL(typed, nest) { return walk_task(a, task, compute_block); }

#endif
