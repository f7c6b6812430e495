/* What every kernel is: a function that does one task of a call. Tasks run in any order, on any thread.
 *
 * Its arguments are a struct of 8-byte fields: the pointers that the planner passed, then the numbers.
 * The planner has checked every pointer's reach, so a kernel checks only the indices that it reads as data.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "config.h" /* generated: KERNEL_NAME is 1 for each kernel of this build */

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 32")

typedef int64_t i64;
typedef enum { OK, BAD_INPUT } status;

enum { MOST_EPILOGUES = 3 };

typedef struct {
    i64 thread; /* below the plan's count of threads: it picks a share of scratch space */
    i64 epilogue_count;
    const void *const *epilogues;
} context;

#define KERNEL(name, arguments) \
    EXPORT status slimrt_##name(const arguments *a, i64 task, __attribute__((unused)) const context *with)

INLINE i64 least(i64 a, i64 b) { return a < b ? a : b; }
INLINE i64 most(i64 a, i64 b) { return a > b ? a : b; }
INLINE i64 parts(i64 size, i64 part) { return (size + part - 1) / part; }

/* Takes the fastest-changing digit off a flat index. */
INLINE i64 digit(i64 *index, i64 base) {
    i64 last = *index % base;
    *index /= base;
    return last;
}

/* Runs the formulas that were fused into this call on a tile of its result, while that is in the cache. */
#if KERNEL_FORMULA
void finish_tile(const context *with, i64 row, i64 rows, i64 column, i64 columns);
#else
#define finish_tile(...) (void)0
#endif
