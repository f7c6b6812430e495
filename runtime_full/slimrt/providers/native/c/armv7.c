/* What 32-bit Arm has no instructions for, under the names that compilers call: see Arm's "Run-time ABI". */
#include "kernel.h"

COMPILE_ONCE

/* These take and return even floats in r0 to r3. A vector is how C says all four. */
#define HELPER __attribute__((pcs("aapcs")))
typedef uint64_t division __attribute__((vector_size(16))); /* the quotient and the remainder */

void *memmove(void *target, const void *source, size_t size);
void *memset(void *target, int value, size_t size);

HELPER division __aeabi_uldivmod(uint64_t dividend, uint64_t divisor) {
    uint64_t quotient = 0;
    if ((dividend | divisor) >> 32 == 0) { /* as in all work on indices; doubles are exact for it */
        quotient = (uint32_t)((double)(uint32_t)dividend / (uint32_t)divisor);
    } else {
        for (int bit = 63; bit >= 0; bit--)
            if ((dividend - quotient * divisor) >> bit >= divisor) quotient |= (uint64_t)1 << bit;
    }
    return (division){quotient, dividend - quotient * divisor};
}

INLINE uint64_t negated_if(int condition, uint64_t x) { return condition ? -x : x; }

HELPER division __aeabi_ldivmod(i64 dividend, i64 divisor) {
    division sizes = __aeabi_uldivmod(negated_if(dividend < 0, dividend), negated_if(divisor < 0, divisor));
    return (division){negated_if((dividend < 0) != (divisor < 0), sizes[0]), negated_if(dividend < 0, sizes[1])};
}

INLINE uint64_t side_by_side(division result) { return result[1] << 32 | (uint32_t)result[0]; }

HELPER uint64_t __aeabi_uidivmod(uint32_t x, uint32_t y) { return side_by_side(__aeabi_uldivmod(x, y)); }
HELPER uint64_t __aeabi_idivmod(int32_t x, int32_t y) { return side_by_side(__aeabi_ldivmod(x, y)); }
HELPER uint32_t __aeabi_uidiv(uint32_t x, uint32_t y) { return __aeabi_uldivmod(x, y)[0]; }
HELPER int32_t __aeabi_idiv(int32_t x, int32_t y) { return __aeabi_ldivmod(x, y)[0]; }

/* Compilers call these for a shift when they save space. */
HELPER uint64_t __aeabi_llsl(uint64_t x, int count) {
    while (count--) x <<= 1;
    return x;
}

HELPER uint64_t __aeabi_llsr(uint64_t x, int count) {
    while (count--) x >>= 1;
    return x;
}

HELPER i64 __aeabi_lasr(i64 x, int count) {
    while (count--) x >>= 1;
    return x;
}

HELPER double __aeabi_ul2d(uint64_t x) { return (uint32_t)(x >> 32) * 0x1p32 + (uint32_t)x; }
HELPER double __aeabi_l2d(i64 x) { return (int32_t)(x >> 32) * 0x1p32 + (uint32_t)x; }

/* So that it rounds only once, the bits that a double has no room for are first folded into one that it has. */
HELPER float __aeabi_ul2f(uint64_t x) { return __aeabi_ul2d(x >> 53 && x & 0x7ff ? (x | 0x800) >> 11 << 11 : x); }
HELPER float __aeabi_l2f(i64 x) { return x < 0 ? -__aeabi_ul2f(-(uint64_t)x) : __aeabi_ul2f(x); }

HELPER uint64_t __aeabi_d2ulz(double x) {
    uint32_t high = x * 0x1p-32;
    return (uint64_t)high << 32 | (uint32_t)(x - high * 0x1p32);
}

HELPER i64 __aeabi_d2lz(double x) { return negated_if(x < 0, __aeabi_d2ulz(__builtin_fabs(x))); }
HELPER uint64_t __aeabi_f2ulz(float x) { return __aeabi_d2ulz(x); }
HELPER i64 __aeabi_f2lz(float x) { return __aeabi_d2lz(x); }

/* Each of these has two more names, for memory that is aligned. */
#define ALIGNED_TOO(name) extern __typeof__(name) name##4 __attribute__((alias(#name))), name##8 __attribute__((alias(#name)))

void __aeabi_memcpy(void *target, const void *source, size_t size) { memmove(target, source, size); }
void __aeabi_memmove(void *target, const void *source, size_t size) { memmove(target, source, size); }
void __aeabi_memset(void *target, size_t size, int value) { memset(target, value, size); }
void __aeabi_memclr(void *target, size_t size) { memset(target, 0, size); }
ALIGNED_TOO(__aeabi_memcpy);
ALIGNED_TOO(__aeabi_memmove);
ALIGNED_TOO(__aeabi_memset);
ALIGNED_TOO(__aeabi_memclr);
