/* 8-bit codes. Flipping the top bit makes a signed one unsigned and 128 more, so kernels have one path. */
#pragma once

#include "vector.h"

/* Compilers make vector code of a loop with a constant count, whatever the widths of its types. */
enum { CODE_BLOCK = 32 };
#define IN_BLOCKS(i, count, statement)                                                      \
    do {                                                                                    \
        i64 done = 0;                                                                       \
        for (; done + CODE_BLOCK <= (count); done += CODE_BLOCK)                            \
            for (i64 within = 0, i = done; within < CODE_BLOCK; within++, i++) statement;   \
        for (i64 i = done; i < (count); i++) statement;                                     \
    } while (0)

/* A code as an unsigned one; `flip` is 128 for int8 and 0 for uint8. No zero point means zero. */
INLINE int zero_point(const uint8_t *zeros, i64 index, int flip) { return (zeros ? zeros[index] : 0) ^ flip; }
