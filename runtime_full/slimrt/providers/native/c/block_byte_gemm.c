/* y = x w + bias, for weights that are quantised in blocks, and an x that block_quantize has rounded to int8.
 *
 * The codes of a run are multiplied as they are, exactly, and the zero point comes off afterwards:
 * sum x (w - zero) = sum x w - zero sum x.
 */
#include "block_panels.h"
#include "byte_dots.h"

COMPILE_ALSO_FOR(avxvnni, avx512vnni, dotprod)

#if KERNEL_BLOCK_BYTE_GEMM

enum { ROWS = REGISTERS / 4, SUMS = ROWS > STREAMS ? ROWS : STREAMS };

/* x86's older product of bytes has 16-bit sums. Those hold half a run of 4-bit codes: 16 * 15 * 127 < 2^15. */
#if !defined DOT_INSTRUCTION && (LANES == 8 && defined __AVX2__ || LANES == 16 && defined __AVX512BW__)
INLINE uvec add_products(uvec sums, uvec codes, uvec x, int bits) {
    if (bits == 8) return add_dots(sums, codes, x);
    uvec products; /* in one statement, or GCC defers the sums and runs out of registers */
    __asm__("vpmaddubsw %3, %2, %1\n\tvpaddw %1, %0, %0" : "+v"(sums), "=&v"(products) : "v"(codes), "v"(x));
    return sums;
}

INLINE vec total_of(uvec sums, int bits) { return to_floats(bits == 8 ? sums : pair_products((pairs)sums, (pairs){0} + 1)); }
#else
INLINE uvec add_products(uvec sums, uvec codes, uvec x, int bits) {
    return add_dots(sums, bits == 8 ? codes ^ DOT_FLIP * 0x01010101u : codes, x);
}

INLINE vec total_of(uvec sums, __attribute__((unused)) int bits) { return to_floats(sums); }
#endif

/* A tile is ROWS rows of one panel, or one row of STREAMS panels. Its sums stay in registers, so `rows`, `panels`
 * and `bits` must be constants wherever this is inlined. */
INLINE void multiply_tile(const block_product *a, const panel *p, i64 row, int rows, int panels, int bits) {
#define EACH_SUM UNROLLED for (int s = 0; s < panels; s++) UNROLLED for (int r = 0; r < rows; r++) UNROLLED for (int v = 0; v < VECTORS; v++)
    const uint32_t mask = ((1u << bits) - 1) * 0x01010101u;
    i64 run = a->run, size = a->block_size, step = a->blocks * (size + BLOCK_RUN_HEADER * (size >> __builtin_ctz(run))), first = 0;
    const uint8_t *x = (const uint8_t *)a->x + row * step;
    vec totals[SUMS][VECTORS];
    EACH_SUM totals[r + s][v] = p[s].bias[v];
    for (i64 block = 0; block < a->blocks; block++)
        for (i64 done = 0; done < size; done += run, x += BLOCK_RUN_HEADER + run) {
            const uint8_t *quads = x + BLOCK_RUN_HEADER;
            uvec sums[SUMS][VECTORS] = {0};
            i64 word = first;
            first += run * bits / 32 * WIDTH;
            do {
                UNROLLED for (int shift = 0; shift < 8; shift += bits) {
                    EACH_SUM {
                        uvec codes = load_words(p[s].codes + word + v * LANES) >> shift & mask;
                        sums[r + s][v] = add_products(sums[r + s][v], codes, splat_quad(quads + r * step), bits);
                    }
                    quads += 4;
                }
            } while ((word += WIDTH) < first);
            vec zeros[STREAMS][VECTORS];
            EACH_SUM {
                if (!r) zeros[s][v] = block_zeros(p + s, block, v, bits) - (float)(bits == 8 ? DOT_FLIP : 0);
                const float *scale_and_sum = (const float *)(x + r * step);
                vec centred = total_of(sums[r + s][v], bits) - zeros[s][v] * scale_and_sum[1];
                totals[r + s][v] += centred * (block_scales(p + s, block, v) * scale_and_sum[0]);
            }
        }
    for (int i = 0; i < rows * panels; i++) store_row(a, row + i % rows, p + i % panels, totals[i]);
}

INLINE void multiply_share(const block_product *a, share s, int bits) {
    panel panels[STREAMS];
    i64 end = s.row + s.rows, tiled = end - s.rows % ROWS;
    for (i64 column = s.column; column < s.end && s.row < tiled; column += WIDTH) {
        panels[0] = find_panel(a, column);
        for (i64 row = s.row; row < tiled; row += ROWS) multiply_tile(a, panels, row, ROWS, 1, bits);
    }
    for (i64 column = s.column; column < s.column + stream_columns(s) && tiled < end; column += WIDTH) {
        find_streams(a, s, column, panels);
        for (i64 row = tiled; row < end; row++) multiply_tile(a, panels, row, 1, STREAMS, bits);
    }
}

KERNEL(block_byte_gemm, block_product) {
    share s = find_share(a, task);
    if (PART(BITS_2) && a->bits == 2) multiply_share(a, s, 2);
    if (PART(BITS_4) && a->bits == 4) multiply_share(a, s, 4);
    if (PART(BITS_8) && a->bits == 8) multiply_share(a, s, 8);
    finish_tile(with, s.row, s.rows, s.column, s.end - s.column);
    return STATUS_OK;
}

#endif
