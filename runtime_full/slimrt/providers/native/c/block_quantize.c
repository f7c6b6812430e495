/* Rounds rows of floats to int8 with a scale for each block, as block_byte_gemm reads them. A task is a row. */
#include "byte_vectors.h"
#include "shuffles.h"

#if KERNEL_BLOCK_QUANTIZE

typedef uint8_t sixteen __attribute__((vector_size(16)));

/* One shift and mask of a word of weights gives a code from each of its bytes. Their partners go side by side. */
INLINE void match_words(uint8_t *codes, i64 bits) {
    sixteen x;
    __builtin_memcpy(&x, codes, sizeof x);
    if (bits == 4) x = SHUFFLE(x, x, 0, 2, 4, 6, 1, 3, 5, 7, 8, 10, 12, 14, 9, 11, 13, 15);
    if (bits == 2) x = SHUFFLE(x, x, 0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    __builtin_memcpy(codes, &x, sizeof x);
}

KERNEL(block_quantize, block_rounding) {
    i64 size = a->block_size, run = a->run;
    const float *x = a->x + task * a->blocks * size;
    uint8_t *to = a->y + task * (a->blocks * size / run) * (run + BLOCK_RUN_HEADER);
    for (i64 block = 0; block < a->blocks; block++) {
        vec largest = splat(0);
        for (i64 k = 0; k < size; k += LANES) largest = at_least(largest, magnitude(load(x + k)));
        float peak = lane_maximum(largest), factor = peak > 0x1p-120f ? 127 / peak : 0;
        for (const float *end = x + size; x < end; x += run, to += run + BLOCK_RUN_HEADER) {
            vec sum = splat(0); /* NaN after a NaN or an infinity, and then so is each result of the row */
            for (i64 k = 0; k < run; k += LANES) {
                vec rounded = load(x + k) * factor + 0x1.8p23f; /* it has the whole number in its low bits */
                store_codes(to + BLOCK_RUN_HEADER + k, (ivec)rounded, LANES);
                sum += rounded - 0x1.8p23f;
            }
            for (i64 k = 0; k < run; k += sizeof(sixteen)) match_words(to + BLOCK_RUN_HEADER + k, a->bits);
            ((float *)to)[0] = peak / 127, ((float *)to)[1] = lane_sum(sum);
        }
    }
    return STATUS_OK;
}

#endif
