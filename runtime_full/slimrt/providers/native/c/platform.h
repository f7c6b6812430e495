/* All that the runner asks of the processor and the system: to wait, and the time. */
#pragma once

#include "kernel.h"

/* Linux keeps its system calls stable, so a library that makes them itself suits every libc. */
#if defined __linux__ && defined __x86_64__
INLINE void yield_processor(void) {
    i64 call = 24; /* sched_yield */
    __asm__ volatile("syscall" : "+a"(call) : : "rcx", "r11", "memory");
}
#elif defined __linux__ && defined __aarch64__
INLINE void yield_processor(void) { __asm__ volatile("mov x8, #124; svc #0" : : : "x0", "x8", "memory"); }
#elif defined __linux__ && defined __arm__
enum { SYS_SCHED_YIELD = 158, SYS_CLOCK_GETTIME = 263, CLOCK_MONOTONIC = 1 };

/* The call's number goes in r7, which compilers may keep for the frame pointer. */
INLINE void system_call(int call, int first, void *second) {
    register int r0 __asm__("r0") = first;
    register void *r1 __asm__("r1") = second;
    __asm__ volatile("mov r12, r7; mov r7, %2; svc #0; mov r7, r12" : "+r"(r0) : "r"(r1), "r"(call) : "r12", "memory");
}

INLINE void yield_processor(void) { system_call(SYS_SCHED_YIELD, 0, NULL); }
#elif defined _WIN32
__declspec(dllimport) int SwitchToThread(void);
#define yield_processor SwitchToThread
#elif defined __wasm__
INLINE void yield_processor(void) {} /* there is one thread */
#else
int sched_yield(void);
#define yield_processor sched_yield
#endif

/* `ticks_between_pauses` come to 25 to 70 ms. Taking the GIL back from a busy thread costs 5 ms. */
#if defined __x86_64__
INLINE i64 clock_ticks(void) { return __builtin_ia32_rdtsc(); }
INLINE i64 ticks_between_pauses(void) { return 1 << 27; } /* it runs at the processor's nominal 2 to 5 GHz */
#elif defined __aarch64__
INLINE i64 clock_ticks(void) {
    i64 ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
}

INLINE i64 ticks_between_pauses(void) {
    i64 per_second;
    __asm__("mrs %0, cntfrq_el0" : "=r"(per_second));
    return per_second / 20;
}
#elif defined __linux__ && defined __arm__
/* Not all of these processors have a counter that a program may read. */
INLINE i64 clock_ticks(void) {
    int32_t time[2] = {0};
    system_call(SYS_CLOCK_GETTIME, CLOCK_MONOTONIC, time);
    return time[0] * (i64)1000000000 + time[1];
}

INLINE i64 ticks_between_pauses(void) { return 50000000; }
#else
/* With no clock, as in WebAssembly, each reading is a tick. The runner takes one after each long call. */
INLINE i64 clock_ticks(void) {
    static uint32_t readings;
    return __atomic_add_fetch(&readings, 1, __ATOMIC_RELAXED);
}

INLINE i64 ticks_between_pauses(void) { return 32; }
#endif
