/* Which instruction sets this CPU has, and the system saves the registers of. Built for the baseline. */
#include "kernel.h"

enum { BASELINE, AVX2, AVX512 }; /* as in library.py */

#ifdef __x86_64__
#include <cpuid.h>

INLINE int has(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

EXPORT int slimrt_instruction_set(void) {
    enum { YMM_STATE = 0x06, ZMM_STATE = 0xe6 };
    unsigned a, b, c, d, saved;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !has(c, bit_OSXSAVE | bit_AVX | bit_FMA | bit_F16C)) return BASELINE;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (!has(saved, YMM_STATE) || !__get_cpuid_count(7, 0, &a, &b, &c, &d) || !has(b, bit_AVX2)) return BASELINE;
    unsigned avx512 = bit_AVX512F | bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL;
    return has(saved, ZMM_STATE) && has(b, avx512) ? AVX512 : AVX2;
}
#else
EXPORT int slimrt_instruction_set(void) { return BASELINE; }
#endif
