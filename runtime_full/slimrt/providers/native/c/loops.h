/* A nest of loops over strided operands, as loops.py lays it out: the frame of every elementwise kernel.
 *
 * The last axis counts as columns, and all the others together as rows. Operand 0 is the result.
 */
#pragma once

#include "kernel.h"

/* A rectangle within the last two axes. */
typedef struct {
    char *data[MAX_OPERANDS];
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

/* Both call `work` on each block: of some rows and columns, or of a task. */
status walk_tile(const nest *a, i64 row, i64 rows, i64 column, i64 columns, block_function *work);
status walk_task(const nest *a, i64 task, block_function *work);
