/* The sums of a few rows of bytes by a panel, with the best instructions that there are for it. */
#pragma once

#include "byte_panels.h"

#if defined DOT_INSTRUCTION && defined __ARM_FEATURE_MATMUL_INT8
#define HAS_I8MM 1
#endif

#if defined DOT_INSTRUCTION && (defined __AMX_INT8__ || defined __AMXINT8__)
#define HAS_AMX 1
#endif

/* Without a dot product, a row is widened ahead of time: all its halves 0, and then its halves 1. */
#if HAS_DOTS
enum { HALVES = 1 };
#else
enum { HALVES = 2 };
#endif
enum { TILE_ROWS = REGISTERS == 32 ? 8 : 6 };

#if HAS_AMX
enum { AMX_ROWS = 16, AMX_MIN_ROWS = 4 }; /* fewer are quicker in vectors */
typedef uvec tile[2 * AMX_ROWS][PANEL_VECTORS];
#else
typedef uvec tile[TILE_ROWS][PANEL_VECTORS];
#endif

/* Gathered rows, and a panel. A row has HALVES times `padded` bytes. */
typedef struct {
    const uint8_t *x, *w;
    i64 depth, padded;
} operands;

/* `factor` is a quad of one row, or that half of it. */
INLINE uvec accumulate(uvec sums, uvec factor, uvec weights) {
#if HAS_DOTS
    sums = add_dots(sums, factor, weights);
#elif LANES == 8 && defined __AVX2__
    uvec products; /* left to itself, the compiler regroups the sums and runs out of registers */
    __asm__ volatile("vpmaddwd %3, %2, %1\n\tvpaddd %1, %0, %0" : "+x"(sums), "=&x"(products) : "x"(factor), "x"(weights));
#else
    sums += pair_products((pairs)factor, (pairs)weights);
#if LANES == 4 && defined __SSE2__
    __asm__("" : "+x"(sums)); /* likewise */
#endif
#endif
    return sums;
}

INLINE int multiply_tile(tile result, operands in, int rows) {
    uvec sums[TILE_ROWS][PANEL_VECTORS] = {0};
    const uint8_t *x[TILE_ROWS], *w = in.w;
    UNROLLED for (int r = 0; r < rows; r++) {
        x[r] = in.x + r * HALVES * in.padded;
        __asm__("" : "+r"(x[r])); /* or each step works the rows' addresses out again */
    }
    size_t k = 0;
    for (const uint8_t *end = w + in.depth * PANEL_WIDTH; w < end; w += QUAD_BYTES) {
        for (int line = 0; line < QUAD_BYTES; line += 64) /* the next panel */
            __builtin_prefetch((const void *)((uintptr_t)w + in.padded * PANEL_WIDTH + line), 0, 2);
        UNROLLED for (int half = 0; half < HALVES; half++) {
            uvec weights[PANEL_VECTORS];
            UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
                weights[v] = load_bytes(w + v * VECTOR_BYTES);
                if (HALVES > 1) weights[v] = (uvec)signed_half(weights[v], half);
            }
            UNROLLED for (int r = 0; r < rows; r++) {
                uvec factor = splat_quad(x[r] + k);
                UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) sums[r][v] = accumulate(sums[r][v], factor, weights[v]);
            }
            k += half < HALVES - 1 ? in.padded : 4 - half * in.padded;
            __asm__("" : "+r"(w), "+r"(k)); /* there are no registers to keep the loaded bytes in */
        }
    }
    UNROLLED for (int r = 0; r < rows; r++)
        UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) result[r][v] = sums[r][v];
    return rows;
}

#if HAS_I8MM
/* An instruction multiplies two rows by two columns, over two quads. */
INLINE int multiply_by_i8mm(tile result, operands in) {
    int32x4_t sums[TILE_ROWS / 2][PANEL_WIDTH / 2] = {0};
    for (i64 k = 0; k < in.depth; k += 8) {
        int8x16_t columns[PANEL_WIDTH / 2];
        UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
            const uint8_t *w = in.w + k * PANEL_WIDTH + v * VECTOR_BYTES;
            int32x4x2_t zipped = vzipq_s32((int32x4_t)load_bytes(w), (int32x4_t)load_bytes(w + QUAD_BYTES));
            columns[2 * v] = (int8x16_t)zipped.val[0], columns[2 * v + 1] = (int8x16_t)zipped.val[1];
        }
        UNROLLED for (int r = 0; r < TILE_ROWS / 2; r++) {
            const uint8_t *x = in.x + 2 * r * in.padded + k;
            int8x16_t rows = (int8x16_t)vcombine_u8(vld1_u8(x), vld1_u8(x + in.padded));
            UNROLLED for (int c = 0; c < PANEL_WIDTH / 2; c++) sums[r][c] = vmmlaq_s32(sums[r][c], rows, columns[c]);
        }
    }
    UNROLLED for (int r = 0; r < TILE_ROWS / 2; r++)
        UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
            int64x2_t left = (int64x2_t)sums[r][2 * v], right = (int64x2_t)sums[r][2 * v + 1];
            result[2 * r][v] = (uvec)vzip1q_s64(left, right), result[2 * r + 1][v] = (uvec)vzip2q_s64(left, right);
        }
    return TILE_ROWS;
}
#endif

#if HAS_AMX
/* Each of the eight registers gets 16 rows of 64 bytes. A thread that kept them would be slow to switch. */
INLINE void claim_tiles(i64 rows) {
    static const struct {
        uint8_t palette, reserved[15];
        uint16_t row_bytes[16];
        uint8_t rows[16];
    } shapes = {1, {0}, {64, 64, 64, 64, 64, 64, 64, 64}, {16, 16, 16, 16, 16, 16, 16, 16}};
    if (rows >= AMX_MIN_ROWS) __asm__ volatile("ldtilecfg %0" : : "m"(shapes));
}

INLINE void release_tiles(i64 rows) {
    if (rows >= AMX_MIN_ROWS) __asm__ volatile("tilerelease");
}

#define ZERO_TILE(t) __asm__ volatile("tilezero %%tmm" #t :)
#define LOAD_TILE(t, from, step) __asm__ volatile("tileloadd (%0,%1), %%tmm" #t : : "r"(from), "r"((i64)(step)) : "memory")
#define STORE_TILE(t, to) __asm__ volatile("tilestored %%tmm" #t ", (%0,%1)" : : "r"(to), "r"((i64)QUAD_BYTES) : "memory")
#define ADD_PRODUCTS(t, x, w) __asm__ volatile("tdpbusd %%tmm" #w ", %%tmm" #x ", %%tmm" #t :)

/* Registers 0 to 3 hold the sums, 4 and 5 rows, and 6 and 7 weights. Whole registers of rows are read, and
 * byte_products.py leaves room for that. */
INLINE int multiply_by_amx(tile result, operands in, i64 rows) {
    int is_tall = rows > AMX_ROWS;
    ZERO_TILE(0); ZERO_TILE(1); ZERO_TILE(2); ZERO_TILE(3);
    for (const uint8_t *x = in.x, *w = in.w; x < in.x + in.padded; x += 64, w += 16 * QUAD_BYTES) {
        LOAD_TILE(4, x, in.padded); LOAD_TILE(6, w, QUAD_BYTES); ADD_PRODUCTS(0, 4, 6);
        LOAD_TILE(7, w + VECTOR_BYTES, QUAD_BYTES); ADD_PRODUCTS(1, 4, 7);
        if (!is_tall) continue;
        LOAD_TILE(5, x + AMX_ROWS * in.padded, in.padded); ADD_PRODUCTS(2, 5, 6); ADD_PRODUCTS(3, 5, 7);
    }
    STORE_TILE(0, result[0]); STORE_TILE(1, result[0] + 1);
    if (is_tall) {
        STORE_TILE(2, result[AMX_ROWS]); STORE_TILE(3, result[AMX_ROWS] + 1);
    }
    return min(rows, 2 * AMX_ROWS);
}
#else
#define claim_tiles(rows) (void)0
#define release_tiles(rows) (void)0
#endif

/* Takes as many of the rows as make a tile, and returns how many that is. */
static __attribute__((noinline)) int multiply_rows(tile sums, const operands *in, i64 rows) {
#if HAS_AMX
    if (rows >= AMX_MIN_ROWS) return multiply_by_amx(sums, *in, rows);
#elif HAS_I8MM
    if (rows >= TILE_ROWS) return multiply_by_i8mm(sums, *in);
#else
    if (rows >= TILE_ROWS) return multiply_tile(sums, *in, TILE_ROWS);
    if (rows >= 4) return multiply_tile(sums, *in, 4);
#endif
    return rows >= 2 ? multiply_tile(sums, *in, 2) : multiply_tile(sums, *in, 1);
}
