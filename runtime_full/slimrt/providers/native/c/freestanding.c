/* What compilers call by themselves, for large structs and for loops that they recognise. With these, a library
 * needs no libc: it suits every one, and zig links it at once instead of first building one, which takes minutes. */
#include "kernel.h"

COMPILE_ONCE

/* Volatile, or the compiler would turn these very loops into calls of memmove and memset. */
typedef volatile unsigned char byte;
typedef unsigned char bytes __attribute__((vector_size(16), aligned(1)));
typedef volatile bytes block;

void *memmove(void *target, const void *source, size_t size) {
    byte *to = target;
    const byte *from = source;
    if ((size_t)to - (size_t)from >= size) {
        for (; size >= sizeof(block); size -= sizeof(block), to += sizeof(block), from += sizeof(block))
            *(block *)to = *(const block *)from;
        while (size--) *to++ = *from++;
    } else {
        while (size--) to[size] = from[size];
    }
    return target;
}

void *memcpy(void *target, const void *source, size_t size) { return memmove(target, source, size); }

void *memset(void *target, int value, size_t size) {
    byte *to = target;
    bytes filled = (bytes){0} + (unsigned char)value;
    for (; size >= sizeof(block); size -= sizeof(block), to += sizeof(block)) *(block *)to = filled;
    while (size--) *to++ = (unsigned char)value;
    return target;
}
