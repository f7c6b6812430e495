/* The matrix product, for the kernels that call gemm themselves. */
#pragma once

#include "vector.h"

EXPORT status SAME_WIDTH(slimrt_gemm)(const product *a, i64 task, const context *with);
