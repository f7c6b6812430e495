/* A nest of loops over strided operands, as loops.py lays it out: the frame of every elementwise kernel.
 *
 * The last axis counts as columns, and all the others together as rows. Operand 0 is the result.
 */
#pragma once

#include "kernel.h"

enum { MOST_OPERANDS = 8 };

typedef struct {
    i64 size, step[MOST_OPERANDS]; /* in bytes */
} axis;

typedef struct {
    char *data[MOST_OPERANDS];
    const void *table; /* this and `mode` are for the kernel to interpret */
    i64 mode, operands, rows, task_rows, task_columns, rank;
    axis axes[]; /* at least two */
} nest;

/* A rectangle within the last two axes. */
typedef struct {
    char *data[MOST_OPERANDS];
    i64 rows, columns;
    const i64 *row_step, *column_step;
    status *verdict; /* for a kernel that can refuse its data */
} block;

typedef void block_function(const nest *, const block *);

#define AT(type, b, operand, row, column) \
    (*(type *)((b)->data[operand] + (row) * (b)->row_step[operand] + (column) * (b)->column_step[operand]))

#define EACH_ELEMENT(b, row, column)          \
    for (i64 row = 0; row < (b)->rows; row++) \
        for (i64 column = 0; column < (b)->columns; column++)

INLINE status walk_tile(const nest *a, i64 row, i64 rows, i64 column, i64 columns, block_function *work) {
    const axis *down = &a->axes[a->rank - 2], *across = down + 1;
    status verdict = OK;
    block b = {.columns = columns, .row_step = down->step, .column_step = across->step, .verdict = &verdict};
    for (i64 end = row + rows; row < end; row += b.rows) {
        for (i64 i = 0; i < a->operands; i++) b.data[i] = a->data[i] + column * across->step[i];
        for (i64 level = a->rank - 2, rest = row; rest; level--) {
            i64 index = digit(&rest, a->axes[level].size);
            for (i64 i = 0; i < a->operands; i++) b.data[i] += index * a->axes[level].step[i];
        }
        b.rows = least(end - row, down->size - row % down->size);
        work(a, &b);
    }
    return verdict;
}

INLINE status walk_task(const nest *a, i64 task, block_function *work) {
    i64 columns = a->axes[a->rank - 1].size;
    i64 column = digit(&task, parts(columns, a->task_columns)) * a->task_columns, row = task * a->task_rows;
    return walk_tile(a, row, least(a->task_rows, a->rows - row), column, least(a->task_columns, columns - column), work);
}
