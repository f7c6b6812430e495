/* Which of this library's instruction sets the CPU has, and the system saves the registers of. */
#include "cpu.h" /* generated from toolchain/cpu.py */
#include "kernel.h"

COMPILE_ONCE

#ifdef FEATURES
#ifdef __APPLE__
int sysctlbyname(const char *name, void *value, size_t *size, void *new_value, size_t new_size);

static int system_reports(const char *name) {
    int value = 0;
    size_t size = sizeof value;
    return !sysctlbyname(name, &value, &size, NULL, 0) && value;
}
#endif

#ifdef __x86_64__
#include <cpuid.h>

/* The sets that need it; where CPUID reports it, with EAX as register 0; and its registers in XGETBV's mask. */
typedef struct {
    uint8_t sets, leaf, subleaf, in_register, bit;
    uint32_t state;
} feature;

static uint32_t saved_state(void) {
    uint32_t r[4], saved;
    if (!__get_cpuid(1, r, r + 1, r + 2, r + 3) || !(r[2] & bit_OSXSAVE)) return 0;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(r[3]) : "c"(0));
#ifdef __APPLE__
    /* macOS saves AVX-512's registers only from a thread's first use of them. */
    if (system_reports("hw.optional.avx512f")) saved |= 0xe0;
#endif
    return saved;
}

/* Linux saves AMX's tiles only for a process that has asked. No other system has been tried. */
static int may_use_tiles(void) {
    int64_t result = -1;
#ifdef __linux__
    enum { ARCH_PRCTL = 158, REQUEST_PERMISSION = 0x1023, TILE_DATA = 18 };
    __asm__ volatile("syscall" : "=a"(result) : "0"((i64)ARCH_PRCTL), "D"((i64)REQUEST_PERMISSION), "S"((i64)TILE_DATA)
                     : "rcx", "r11", "memory");
#endif
    return !result;
}

static int has(const feature *f) {
    uint32_t r[4];
    if (!__get_cpuid_count(f->leaf, f->subleaf, r, r + 1, r + 2, r + 3)) return 0;
    return r[f->in_register] >> f->bit & 1 && (saved_state() & f->state) == f->state && (f->state < 256 || may_use_tiles());
}
#elif defined __aarch64__
/* The sets that need it, and its name to Linux (a word of the auxiliary vector, and a bit), Windows and macOS. */
typedef struct {
    uint8_t sets, word, bit, on_windows;
    char on_macos[32];
} feature;

#ifdef _WIN32
__declspec(dllimport) int IsProcessorFeaturePresent(uint32_t name);
static int has(const feature *f) { return IsProcessorFeaturePresent(f->on_windows); }
#elif defined __APPLE__
static int has(const feature *f) { return system_reports(f->on_macos); }
#else
__attribute__((weak)) size_t getauxval(size_t word);
static int has(const feature *f) { return getauxval && getauxval(f->word) >> f->bit & 1; }
#endif
#endif
#endif

/* Each of the machine's sets with those that it extends, the best set last. */
EXPORT const char *slimrt_instruction_sets(void) { return LINEAGES; }

/* A bit for each of those that has code here and can run. */
EXPORT int slimrt_usable_sets(void) {
    int usable = BUILT_SETS;
#ifdef FEATURES
    static const feature features[] = {FEATURES};
    for (size_t i = 0; i < sizeof features / sizeof *features; i++)
        if (!has(features + i)) usable &= ~features[i].sets;
#endif
    return usable;
}
