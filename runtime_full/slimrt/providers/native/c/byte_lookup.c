/* Looks each byte up in a table of 256. The operands are the results and the bytes, and their rows are contiguous. */
#include "byte_vectors.h"
#include "loops.h"
#include "pairs.h"

#if KERNEL_BYTE_LOOKUP

#if HAS_BYTE_MASKS
/* For the low byte of each word. An instruction picks from 64 words, which is half the table. */
INLINE unsigned_pairs look_up_low_bytes(const uvec *table, unsigned_pairs codes) {
    unsigned_pairs low = codes >> 1, high = low, is_high = (unsigned_pairs)((pairs)(codes << 8) >> 15);
    __asm__("vpermi2w %2, %1, %0" : "+v"(low) : "v"(table[0]), "v"(table[1]));
    __asm__("vpermi2w %2, %1, %0" : "+v"(high) : "v"(table[2]), "v"(table[3]));
    return ((high & is_high) | (low & ~is_high)) >> (codes << 3 & 8);
}
#endif

INLINE void look_up_run(uint8_t *y, const uint8_t *x, i64 count, const uint8_t *table) {
    i64 i = 0;
#if HAS_BYTE_MASKS
    const uvec parts[] = {load_bytes(table), load_bytes(table + 64), load_bytes(table + 128), load_bytes(table + 192)};
    for (; i < count; i += VECTOR_BYTES) {
        unsigned_pairs codes = (unsigned_pairs)load_some_bytes(x + i, count - i);
        unsigned_pairs found = (look_up_low_bytes(parts, codes) & 255) | look_up_low_bytes(parts, codes >> 8) << 8;
        store_some_bytes(y + i, (uvec)found, count - i);
    }
#elif LANES == 8 && defined __AVX2__
    /* A shuffle picks from 16 entries, and gives 0 for an index over 127. The sum makes those of all other indices. */
    for (; i + VECTOR_BYTES <= count; i += VECTOR_BYTES) {
        bytes codes = (bytes)load_bytes(x + i), found = {0};
        UNROLLED for (int part = 0; part < 16; part++, codes -= 16) {
            bytes entries, indices;
            __asm__("vbroadcasti128 %3, %0\n\tvpaddusb %4, %2, %1\n\tvpshufb %1, %0, %0"
                    : "=&x"(entries), "=&x"(indices), "+x"(codes)
                    : "m"(((const uint8_t(*)[16])table)[part]), "x"((bytes){0} + 112));
            found |= entries;
        }
        store_bytes(y + i, (uvec)found);
    }
#elif defined __aarch64__
    uint8x16x4_t parts[4];
    UNROLLED for (int part = 0; part < 4; part++) parts[part] = vld1q_u8_x4(table + 64 * part);
    for (; i + 16 <= count; i += 16) {
        uint8x16_t codes = vld1q_u8(x + i), found = {0};
        UNROLLED for (int part = 0; part < 4; part++, codes -= 64) found = vqtbx4q_u8(found, parts[part], codes);
        vst1q_u8(y + i, found);
    }
#endif
    _Pragma("GCC unroll 8") for (; i < count; i++) y[i] = table[x[i]];
}

static void look_up_block(const nest *a, const block *b) {
    for (i64 row = 0; row < b->rows; row++)
        look_up_run(&AT(uint8_t, b, 0, row, 0), &AT(uint8_t, b, 1, row, 0), b->columns, a->table);
}

KERNEL(byte_lookup, nest) { return walk_task(a, task, look_up_block); }

#endif
