/* The discrete Fourier transform of rows of complex doubles, in place. A task is one row.
 *
 * It is Stockham's algorithm, with a pass for each prime factor of the length, which costs as much as that factor.
 */
#include "kernel.h"

COMPILE_ONCE

#if KERNEL_FOURIER

typedef struct {
    double real, imaginary;
} pair;

/* From transforms of `done` samples each, interleaved, to ones that are `radix` times as long. */
static void lengthen(pair *to, const pair *from, const pair *roots, size_t length, size_t done, size_t radix) {
    size_t count = length / (done * radix);
    for (size_t bin = 0, old = 0; bin < done * radix; bin++, old = old + 1 < done ? old + 1 : 0)
        for (size_t i = 0; i < count; i++) {
            const pair *part = from + old * radix * count + i;
            pair sum = *part;
            for (size_t r = 1, angle = 0; r < radix; r++) {
                angle += bin * count;
                angle -= angle >= length ? length : 0;
                pair x = part[r * count], root = roots[angle];
                sum.real += x.real * root.real - x.imaginary * root.imaginary;
                sum.imaginary += x.real * root.imaginary + x.imaginary * root.real;
            }
            *to++ = sum;
        }
}

KERNEL(fourier, fourier) {
    size_t length = a->length;
    pair *y = (pair *)a->y + task * length, *from = y, *to = (pair *)a->scratch + with->thread * length;
    for (size_t done = 1, radix = 2; done < length; done *= radix) {
        while (length / done % radix) radix++;
        lengthen(to, from, (const pair *)a->roots, length, done, radix);
        pair *spent = from;
        from = to, to = spent;
    }
    for (size_t i = 0; from != y && i < length; i++) y[i] = from[i];
    return STATUS_OK;
}

#endif
