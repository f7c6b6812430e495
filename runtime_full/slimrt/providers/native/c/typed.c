/* Elementwise work on any plain type: casts, comparisons, logic and integer arithmetic.
 *
 * A chunk of each operand is widened to int64 or double, which hold every value exactly. So an operation is
 * written once and not for each type, and narrowing the result wraps it around as the type itself would.
 */
#include "loops.h"

#if KERNEL_TYPED

enum { CHUNK = 128 };

/* In the order of DTYPES and OPERATIONS in typed.py. */
typedef enum { BOOL, UINT8, INT8, UINT16, INT16, UINT32, INT32, INT64, FLOAT32, FLOAT64 } dtype;
typedef enum {
    CAST, EQUAL, LESS, LESS_OR_EQUAL, ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER, MODULO, MAXIMUM, MINIMUM,
    AND, OR, XOR,
} operation;

typedef struct {
    uint8_t operation, result, operands;
} recipe;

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
    case BOOL: EACH(x[i].whole = ITEM(uint8_t) != 0);
    case UINT8: EACH(x[i].whole = ITEM(uint8_t));
    case INT8: EACH(x[i].whole = ITEM(int8_t));
    case UINT16: EACH(x[i].whole = ITEM(uint16_t));
    case INT16: EACH(x[i].whole = ITEM(int16_t));
    case UINT32: EACH(x[i].whole = ITEM(uint32_t));
    case INT32: EACH(x[i].whole = ITEM(int32_t));
    case INT64: EACH(x[i].whole = ITEM(i64));
    case FLOAT32: EACH(x[i].real = ITEM(float));
    case FLOAT64: EACH(x[i].real = ITEM(double));
    }
}

static void narrow_whole(char *data, i64 step, const number *x, i64 count, dtype type) {
    switch (type) {
    case BOOL: EACH(ITEM(uint8_t) = x[i].whole != 0);
    case UINT8: case INT8: EACH(ITEM(uint8_t) = x[i].bits);
    case UINT16: case INT16: EACH(ITEM(uint16_t) = x[i].bits);
    case UINT32: case INT32: EACH(ITEM(uint32_t) = x[i].bits);
    case INT64: EACH(ITEM(i64) = x[i].whole);
    case FLOAT32: EACH(ITEM(float) = x[i].whole);
    case FLOAT64: EACH(ITEM(double) = x[i].whole);
    }
}

static void narrow_real(char *data, i64 step, number *x, i64 count, dtype type) {
    switch (type) {
    case BOOL: EACH(ITEM(uint8_t) = x[i].real != 0);
    case FLOAT32: EACH(ITEM(float) = x[i].real);
    case FLOAT64: EACH(ITEM(double) = x[i].real);
    default: {
        /* C leaves what does not fit undefined. It becomes the lowest number, as x86's instructions have it. */
        i64 lowest = type == INT32 ? INT32_MIN : INT64_MIN;
        for (i64 i = 0; i < count; i++)
            x[i].whole = __builtin_fabs(x[i].real) < -(double)lowest ? (i64)x[i].real : lowest;
        narrow_whole(data, step, x, count, type);
    }
    }
}

static status divide(number *x, i64 divisor, operation kind) {
    if (!divisor) return BAD_INPUT;
    /* The lowest number divided by -1 would trap. */
    i64 quotient = divisor == -1 ? (i64)-x->bits : x->whole / divisor, rest = divisor == -1 ? 0 : x->whole % divisor;
    x->whole = kind == DIVIDE ? quotient : kind == MODULO && rest && (rest ^ divisor) < 0 ? rest + divisor : rest;
    return OK;
}

#define COMPARE(sign) EACH(x[i].whole = is_real ? x[i].real sign y[i].real : x[i].whole sign y[i].whole)

static status combine(number *x, const number *y, i64 count, operation kind, int is_real) {
    switch (kind) {
    case EQUAL: COMPARE(==);
    case LESS: COMPARE(<);
    case LESS_OR_EQUAL: COMPARE(<=);
    case ADD: EACH(x[i].bits += y[i].bits);
    case SUBTRACT: EACH(x[i].bits -= y[i].bits);
    case MULTIPLY: EACH(x[i].bits *= y[i].bits);
    case MAXIMUM: EACH(x[i].whole = most(x[i].whole, y[i].whole));
    case MINIMUM: EACH(x[i].whole = least(x[i].whole, y[i].whole));
    case AND: EACH(x[i].bits &= y[i].bits);
    case OR: EACH(x[i].bits |= y[i].bits);
    case XOR: EACH(x[i].bits ^= y[i].bits);
    default: EACH(if (divide(x + i, y[i].whole, kind) != OK) return BAD_INPUT);
    }
    return OK;
}

static void compute_block(const nest *a, const block *b) {
    const recipe *r = a->table;
    int is_real = r->operands >= FLOAT32;
    number x[CHUNK], y[CHUNK];
    for (i64 row = 0; row < b->rows; row++)
        for (i64 column = 0; column < b->columns; column += CHUNK) {
            i64 count = least(CHUNK, b->columns - column);
            widen(x, &AT(char, b, 1, row, column), b->column_step[1], count, r->operands);
            if (r->operation != CAST) {
                widen(y, &AT(char, b, 2, row, column), b->column_step[2], count, r->operands);
                if (combine(x, y, count, r->operation, is_real) != OK) *b->verdict = BAD_INPUT;
            }
            char *result = &AT(char, b, 0, row, column);
            if (is_real && r->operation == CAST)
                narrow_real(result, b->column_step[0], x, count, r->result);
            else
                narrow_whole(result, b->column_step[0], x, count, r->result);
        }
}

KERNEL(typed, nest) { return walk_task(a, task, compute_block); }

#endif
