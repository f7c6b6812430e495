/* Runs a plan's calls in order, and shares each call's tasks with whichever helper threads have turned up.
 *
 * Helpers are Python's threads (see threads.py), so this needs no thread library. The caller never waits
 * for a helper that has not claimed a task.
 */
#include "vector.h"

#ifdef _WIN32
__declspec(dllimport) int SwitchToThread(void);
#define yield_processor SwitchToThread
#else
int sched_yield(void);
#define yield_processor sched_yield
#endif

enum { MOST_THREADS = 64, MOST_ARGUMENTS = 256, PATIENCE = 200 };

typedef status kernel(const void *arguments, i64 task, const context *with);

typedef struct {
    kernel *function;
    i64 tasks, epilogues; /* the calls after this one that it runs itself, tile by tile */
    i64 pointers, numbers;
    i64 words[]; /* a storage and an offset for each pointer, then the numbers */
} call;

typedef struct {
    i64 base, offset;
} place;

/* A range of tasks: the next one in the low half and the end in the high half. */
typedef struct {
    uint64_t range;
    char rest_of_cache_line[56];
} share;

typedef struct {
    share shares[MOST_THREADS];
    i64 unfinished, failed;
    char rest_of_cache_line[48];
    i64 round; /* counts the calls that were shared, and is -1 once the run is over */
    i64 threads;
    kernel *function;
    const void *arguments[1 + MOST_EPILOGUES];
    i64 epilogues;
} team;

EXPORT const i64 slimrt_lanes = LANES, slimrt_registers = REGISTERS, slimrt_team_size = sizeof(team);

#define READ(field) __atomic_load_n(&(field), __ATOMIC_ACQUIRE)
#define WRITE(field, value) __atomic_store_n(&(field), value, __ATOMIC_RELEASE)

/* Spins at first, and then lets others have the core: the thread that we wait for may need it. */
static void relax(i64 attempt) {
    if (attempt >= PATIENCE) yield_processor();
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

static void run_task(team *t, i64 task, i64 thread) {
    context with = {thread, t->epilogues, t->arguments + 1};
    if (t->function(t->arguments[0], task, &with) != OK) WRITE(t->failed, 1);
}

/* A thread starts with its own share, which is likely in its cache, and then takes from the ends of others. */
static void run_shares(team *t, i64 thread) {
    for (i64 i = 0, threads = t->threads; i < threads; i++) {
        uint64_t *range = &t->shares[(thread + i) % threads].range;
        for (uint64_t seen = READ(*range); (uint32_t)seen < seen >> 32; seen = READ(*range)) {
            uint64_t rest = i == 0 ? seen + 1 : seen - (1ull << 32);
            if (__atomic_compare_exchange_n(range, &seen, rest, 0, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
                run_task(t, i == 0 ? (uint32_t)seen : rest >> 32, thread);
                __atomic_fetch_sub(&t->unfinished, 1, __ATOMIC_ACQ_REL);
            }
        }
    }
}

static void share_tasks(team *t, i64 tasks) {
    WRITE(t->unfinished, tasks);
    for (i64 i = 0, threads = t->threads; i < threads; i++)
        WRITE(t->shares[i].range, (uint64_t)parts(tasks * (i + 1), threads) << 32 | parts(tasks * i, threads));
    WRITE(t->round, t->round + 1);
    run_shares(t, 0);
    for (i64 attempt = 0; READ(t->unfinished); attempt++) relax(attempt);
}

/* Writes out a call's arguments with real addresses, and returns the next call. */
static const call *resolve(const call *c, i64 *arguments, const place *places, const i64 *bases) {
    const i64 *word = c->words;
    for (i64 i = 0; i < c->pointers; i++, word += 2)
        *arguments++ = bases[places[word[0]].base] + places[word[0]].offset + word[1];
    for (i64 i = 0; i < c->numbers; i++) *arguments++ = *word++;
    return (const call *)word;
}

static i64 clock_ticks(void) {
#ifdef __x86_64__
    return __builtin_ia32_rdtsc();
#else
    i64 ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
#endif
}

/* The calls end with one that has no function. `t` starts as zeros, and is needed only with helpers.
 * A tracer may pass `ticks`, to get how long each call took.
 */
EXPORT status slimrt_run(const call *next, const place *places, const i64 *bases, team *t, i64 threads,
                         i64 *ticks) {
    i64 arguments[1 + MOST_EPILOGUES][MOST_ARGUMENTS];
    team alone;
    if (!t) (t = &alone)->failed = 0;
    t->threads = threads;
    for (int i = 0; i <= MOST_EPILOGUES; i++) t->arguments[i] = arguments[i];
    while (next->function && !READ(t->failed)) {
        i64 tasks = next->tasks, start = ticks ? clock_ticks() : 0;
        t->function = next->function;
        t->epilogues = next->epilogues;
        for (i64 i = 0; i <= t->epilogues; i++) next = resolve(next, arguments[i], places, bases);
        if (t != &alone && tasks > 1)
            share_tasks(t, tasks);
        else
            for (i64 task = 0; task < tasks; task++) run_task(t, task, 0);
        if (ticks) *ticks++ = clock_ticks() - start;
    }
    WRITE(t->round, -1);
    return t->failed ? BAD_INPUT : OK;
}

/* A helper's part in one run. It may arrive before the run starts, or after it is over. */
EXPORT void slimrt_help(team *t, i64 thread) {
    for (i64 done = 0, round, attempt = 0; (round = READ(t->round)) >= 0; attempt++) {
        if (round == done) {
            relax(attempt);
        } else {
            run_shares(t, thread);
            done = round, attempt = 0;
        }
    }
}

/* Sends the helpers away from a run that an interrupt kept from starting. */
EXPORT void slimrt_dismiss(team *t) { WRITE(t->round, -1); }
