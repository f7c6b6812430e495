/* What every kernel is: a function that does one task of a call. Tasks run in any order, on any thread.
 *
 * Its arguments are a struct that calls/abi.py declares. It returns STATUS_OK, or what was wrong with its data.
 * The planner has checked every pointer's reach, so a kernel checks only the indices that it reads as data.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "abi.h"    /* generated from calls/abi.py: the kernels' arguments, and shared enums and constants */
#include "config.h" /* generated: KERNEL_NAME is 1 for each kernel of this build, and PART_NAME for each part */

#if defined _WIN32 && defined __AVX__ && !defined __clang__
#error "MinGW's gcc misaligns the stack for AVX (GCC bug 54412): unset CC, and zig is used"
#endif

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 32")
#ifdef __OPTIMIZE_SIZE__ /* for code that few CPUs run, which goes without the special cases that gain least */
enum { IS_COLD = 1 };
#else
enum { IS_COLD = 0 };
#endif
#ifdef __wasm__ /* which has no prefetch, but would still work out the addresses */
#define __builtin_prefetch(...) (void)0
#endif

typedef struct {
    i64 thread; /* below the plan's count of threads: it picks a share of scratch space */
    i64 epilogue_count;
    const void *const *epilogues;
} context;

/* `if (PART(NAME))` makes the component c/KERNEL/name, for what attributes and constants decide at load. */
#define PART(name) PART_##name

/* A file is compiled for each width of vectors, unless one of these starts a line in it. */
#define COMPILE_ONCE          /* for size, on the baseline: it must not lay data out by LANES, or take epilogues */
#define COMPILE_ALSO_FOR(...) /* these sets of toolchain/cpu.py too, which add dot products */

/* One library holds all of a file's variants, so a name that is not static ends in its instruction set. */
#define JOIN_TOKENS(name, set) name##_##set
#define JOIN(name, set) JOIN_TOKENS(name, set)
#define VARIANT(name) JOIN(name, INSTRUCTION_SET)
#define SAME_WIDTH(name) JOIN(name, WIDTH_SET) /* for a function of another file */

#define KERNEL(name, arguments) \
    EXPORT status VARIANT(slimrt_##name)(const arguments *a, i64 task, __attribute__((unused)) const context *with)

INLINE i64 min(i64 a, i64 b) { return a < b ? a : b; }
INLINE i64 max(i64 a, i64 b) { return a > b ? a : b; }
INLINE i64 ceil_div(i64 size, i64 part) { return (size + part - 1) / part; }

/* Takes the fastest-changing digit off a flat index. */
INLINE i64 digit(i64 *index, i64 base) {
    i64 last = *index % base;
    *index /= base;
    return last;
}

/* Runs the formulas that were fused into this call on a tile of its result, while that is in the cache. */
#if KERNEL_FORMULA
#define finish_tile SAME_WIDTH(finish_tile)
void finish_tile(const context *with, i64 row, i64 rows, i64 column, i64 columns);
#else
#define finish_tile(...) (void)0
#endif
