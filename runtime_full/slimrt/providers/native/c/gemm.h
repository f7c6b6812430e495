/* The arguments of a matrix product, for the kernels that call gemm themselves. */
#pragma once

#include "vector.h"

typedef struct {
    i64 size, step;
} x_axis;

typedef struct {
    float *y;
    const float *x, *w, *bias;
    struct { i64 size, y, x, w, bias; } batch[3];
    x_axis rows[3], taps[2];
    i64 run; /* the contiguous part of the depth */
    i64 columns, y_step;
    i64 vectors, task_rows, task_panels, pass_depth;
} product;

EXPORT status slimrt_gemm(const product *a, i64 task, const context *with);
