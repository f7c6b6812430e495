/* Runs a formula, a short program of elementwise float operations, over broadcast operands.
 *
 * It works on chunks that stay in the first-level cache, so that only operands and the result touch memory.
 * A register is a pointer: to an operand's own memory where that is contiguous, and otherwise to a buffer.
 */
#include "loops.h"
#include "rare_functions.h"

#if KERNEL_FORMULA

enum { CHUNK = 512 };

#define EACH_VECTOR(expression)                                                \
    for (i64 i = 0; i < count; i += LANES) {                                   \
        __attribute__((unused)) vec x = load(first + i), y = load(second + i); \
        store(result + i, expression);                                         \
    }                                                                          \
    break

INLINE void execute(const instruction *step, float *const *registers, i64 count) {
    float *result = registers[step->result], p = step->p, q = step->q;
    const float *first = registers[step->x], *second = registers[step->y];
    if (count < 1) __builtin_unreachable();
    switch ((opcode)step->operation) {
    case OPCODE_FILL: EACH_VECTOR(splat(p));
    case OPCODE_AFFINE: {
        /* A Mul and an Add each round, but compilers fuse a product with the sum that follows it. So that sum
         * is with minus zero, which changes no number, and which they cannot see through. */
        volatile float hidden = -0.f;
        float nothing = hidden;
        EACH_VECTOR(x * p + nothing + q);
    }
    case OPCODE_ADD: EACH_VECTOR(x + y);
    case OPCODE_SUBTRACT: EACH_VECTOR(x - y);
    case OPCODE_MULTIPLY: EACH_VECTOR(x * y);
    case OPCODE_DIVIDE: EACH_VECTOR(x / y);
    case OPCODE_DIVIDE_BY: EACH_VECTOR(x / p);
    case OPCODE_MAXIMUM: EACH_VECTOR(maximum(x, y));
    case OPCODE_MINIMUM: EACH_VECTOR(minimum(x, y));
    case OPCODE_CLIP: EACH_VECTOR(clamp(x, p, q));
    case OPCODE_ABS: EACH_VECTOR(magnitude(x));
    case OPCODE_SQRT: if (PART(SQRT)) EACH_VECTOR(vec_sqrt(x));
    case OPCODE_EXP: if (PART(EXP)) EACH_VECTOR(vec_exp(x));
    case OPCODE_EXPM1: if (PART(EXPM1)) EACH_VECTOR(with_sign_of(quick_expm1(clamp(x, -87, 88)), x));
    case OPCODE_LOG: if (PART(LOG)) EACH_VECTOR(vec_log(x));
    case OPCODE_TANH: if (PART(TANH)) EACH_VECTOR(vec_tanh(x));
    case OPCODE_ERF: if (PART(ERF)) EACH_VECTOR(vec_erf(x));
    case OPCODE_GELU: if (PART(GELU)) EACH_VECTOR(vec_gelu(x));
    case OPCODE_FAST_GELU: if (PART(FAST_GELU)) EACH_VECTOR(gated(x, x * (1.59576912f + 0.0713548163f * x * x)));
    case OPCODE_SIGMOID: if (PART(SIGMOID)) EACH_VECTOR(vec_sigmoid(x));
    case OPCODE_SWISH: if (PART(SWISH)) EACH_VECTOR(gated(x, x * p));
    case OPCODE_HARD_SWISH: if (PART(HARD_SWISH)) EACH_VECTOR(x * clamp(x * (1.f / 6) + 0.5f, 0, 1));
    case OPCODE_PRELU: if (PART(PRELU)) EACH_VECTOR(choose(x < 0, x * y, x));
    case OPCODE_LEAKY_RELU: if (PART(LEAKY_RELU)) EACH_VECTOR(choose(x < 0, x * p, x));
    case OPCODE_ROUND: if (PART(ROUND)) EACH_VECTOR(vec_round(x));
    case OPCODE_FLOOR: if (PART(FLOOR)) EACH_VECTOR(vec_floor(x));
    case OPCODE_SIGN: if (PART(SIGN)) EACH_VECTOR(choose(magnitude(x) > 0, with_sign_of(splat(1), x), magnitude(x)));
    case OPCODE_LOG1P: if (PART(LOG1P)) EACH_VECTOR(vec_log1p(x));
    case OPCODE_SINE: if (PART(SINE)) EACH_VECTOR(vec_sine(x, p));
    case OPCODE_POWER: if (PART(POWER)) EACH_VECTOR(vec_power(x, y));
    case OPCODE_HALF_POWER: if (PART(HALF_POWER)) EACH_VECTOR(vec_half_power(x));
    case OPCODE_REPLACE_NAN: if (PART(REPLACE_NAN)) EACH_VECTOR(choose(x == x, x, splat(p)));
    }
}

/* Fills a buffer, row after row, from a chunk of one operand. */
INLINE void stage(float *buffer, const char *from, i64 rows, i64 columns, i64 row_step, i64 step) {
    for (i64 row = 0; row < rows; row++, from += row_step, buffer += columns) {
        if (step == sizeof(float))
            copy_floats(buffer, (const float *)from, columns);
        else if (step == 0) /* the next row, or the buffer's slack, takes the overshoot */
            for (i64 i = 0; i < columns; i += LANES) store(buffer + i, splat(*(const float *)from));
        else
            for (i64 i = 0; i < columns; i++) buffer[i] = *(const float *)(from + i * step);
    }
    store(buffer, splat(1)); /* stale bits in the last lanes could be subnormal, and slow */
}

static void evaluate_block(const nest *a, const block *b) {
    const instruction *program = a->table;
    vec buffers[FORMULA_REGISTERS][CHUNK / LANES + 1];
    float *registers[FORMULA_REGISTERS];
    const char *staged[MAX_OPERANDS] = {0};
    for (int i = 0; i < FORMULA_REGISTERS; i++) registers[i] = (float *)buffers[i];

    i64 chunk_rows = b->columns < CHUNK ? CHUNK / b->columns : 1;
    if (b->columns % LANES && chunk_rows > LANES) chunk_rows -= chunk_rows % LANES;
    for (i64 row = 0; row < b->rows; row += chunk_rows)
        for (i64 column = 0; column < b->columns; column += CHUNK) {
            i64 rows = min(chunk_rows, b->rows - row), columns = min(CHUNK, b->columns - column);
            for (i64 i = 0; i < a->operands; i++) {
                char *start = &AT(char, b, i, row, column);
                int contiguous = b->column_step[i] == 4 && (rows == 1 || b->row_step[i] == 4 * columns);
                int direct = contiguous && rows * columns % LANES == 0;
                registers[i] = direct ? (float *)start : (float *)buffers[i];
                /* A broadcast operand is often still there from the last chunk, which was no smaller. */
                if (!direct && i > 0 && start != staged[i]) {
                    stage(registers[i], start, rows, columns, b->row_step[i], b->column_step[i]);
                    staged[i] = columns == min(CHUNK, b->columns) ? start : NULL;
                }
            }
            for (i64 step = 0; step < a->mode; step++) execute(program + step, registers, rows * columns);
            if (registers[0] == (float *)buffers[0])
                for (i64 i = 0; i < rows; i++)
                    copy_floats(&AT(float, b, 0, row + i, column), registers[0] + i * columns, columns);
        }
}

/* The mode is the number of instructions. The result's columns are contiguous. */
KERNEL(formula, nest) { return walk_task(a, task, evaluate_block); }

void finish_tile(const context *with, i64 row, i64 rows, i64 column, i64 columns) {
    for (i64 i = 0; i < with->epilogue_count; i++)
        walk_tile(with->epilogues[i], row, rows, column, columns, evaluate_block);
}

#endif
