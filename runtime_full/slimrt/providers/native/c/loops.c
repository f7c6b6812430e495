/* Cuts a nest of loops into the blocks that elementwise kernels work on. */
#include "loops.h"

COMPILE_ONCE

status walk_tile(const nest *a, i64 row, i64 rows, i64 column, i64 columns, block_function *work) {
    const nest_axis *down = &a->axes[a->rank - 2], *across = down + 1;
    status verdict = STATUS_OK;
    block b = {.columns = columns, .row_step = down->step, .column_step = across->step, .verdict = &verdict};
    for (i64 end = row + rows; row < end; row += b.rows) {
        for (i64 i = 0; i < a->operands; i++) b.data[i] = a->data[i] + column * across->step[i];
        for (i64 level = a->rank - 2, rest = row; rest; level--) {
            i64 index = digit(&rest, a->axes[level].size);
            for (i64 i = 0; i < a->operands; i++) b.data[i] += index * a->axes[level].step[i];
        }
        b.rows = min(end - row, down->size - row % down->size);
        work(a, &b);
    }
    return verdict;
}

status walk_task(const nest *a, i64 task, block_function *work) {
    i64 columns = a->axes[a->rank - 1].size;
    i64 column = digit(&task, ceil_div(columns, a->task_columns)) * a->task_columns, row = task * a->task_rows;
    return walk_tile(a, row, min(a->task_rows, a->rows - row), column, min(a->task_columns, columns - column), work);
}
