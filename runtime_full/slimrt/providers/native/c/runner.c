/* Runs a plan's calls in order, and shares each call's tasks with whichever helper threads have turned up.
 *
 * Helpers are Python's threads (see threads.py), so this needs no thread library. The caller never waits
 * for a helper that has not claimed a task.
 */
#include "platform.h"

COMPILE_ONCE

enum { PATIENCE = 200, MAX_BRIEF_CALLS = 32 };

typedef status kernel(const void *arguments, i64 task, const context *with);

/* Python writes words of 64 bits, whatever the size of a pointer. */
#define POINTER(type, word) ((type *)(uintptr_t)(word))

typedef struct {
    i64 function;
    i64 tasks, epilogues; /* the calls after this one that it runs itself, tile by tile */
    i64 pointers, numbers;
    i64 is_brief; /* its operands are so small that reading the clock after it would show */
    i64 words[]; /* a storage and an offset for each pointer, then the numbers */
} call;

typedef struct {
    i64 base, offset;
} place;

_Static_assert(offsetof(struct { void *pointer; i64 number; }, number) == 8, "resolve() aligns numbers to 8 bytes");

/* How far a run has come, and where its operands lie. */
typedef struct {
    i64 done; /* the calls that have succeeded, which after a failure is the index of the one that failed */
    i64 next, places; /* the addresses of a call, and of an array */
    i64 bases[];
} run_state;

/* A range of tasks: the next one in the low half and the end in the high half. */
typedef struct {
    uint64_t range;
    char rest_of_cache_line[56];
} share;

typedef struct {
    share shares[MAX_THREADS];
    i64 unfinished, failure;
    char rest_of_cache_line[48];
    i64 round; /* counts the calls that were shared, and is -1 once the run is over */
    i64 threads;
    kernel *function;
    const void *arguments[1 + MAX_EPILOGUES];
    i64 epilogues;
} team;

EXPORT const i64 slimrt_team_size = sizeof(team);

#define READ(field) __atomic_load_n(&(field), __ATOMIC_ACQUIRE)
#define WRITE(field, value) __atomic_store_n(&(field), value, __ATOMIC_RELEASE)

/* Spins at first, and then lets others have the core: the thread that we wait for may need it. */
static void relax(i64 attempt) {
    if (attempt >= PATIENCE) yield_processor();
#if defined __x86_64__
    __builtin_ia32_pause();
#elif defined __aarch64__ || defined __arm__
    __asm__ volatile("yield");
#endif
}

static void run_task(team *t, i64 task, i64 thread) {
    context with = {thread, t->epilogues, t->arguments + 1};
    status code = t->function(t->arguments[0], task, &with);
    if (code != STATUS_OK) WRITE(t->failure, code);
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
        WRITE(t->shares[i].range, (uint64_t)ceil_div(tasks * (i + 1), threads) << 32 | ceil_div(tasks * i, threads));
    WRITE(t->round, t->round + 1);
    run_shares(t, 0);
    for (i64 attempt = 0; READ(t->unfinished); attempt++) relax(attempt);
}

INLINE const call *next_call(const run_state *run) { return POINTER(const call, run->next); }

/* Writes out the next call's arguments as its kernel's struct has them, and moves on to the call after it. */
static void resolve(run_state *run, i64 *arguments) {
    const call *c = next_call(run);
    const place *places = POINTER(const place, run->places);
    const i64 *word = c->words;
    for (i64 i = 0; i < c->pointers; i++, word += 2)
        ((void **)arguments)[i] = POINTER(void, run->bases[places[word[0]].base] + places[word[0]].offset + word[1]);
    i64 *numbers = arguments + (c->pointers * sizeof(void *) + sizeof(i64) - 1) / sizeof(i64);
    for (i64 i = 0; i < c->numbers; i++) numbers[i] = *word++;
    run->next = (uintptr_t)word;
}

/* Returns STATUS_OK, the status of a call that failed, or PAUSED, so that Python can handle signals and call again.
 *
 * The calls end with one that has no function. `t` starts as zeros, and is needed only with helpers, who stay
 * through a pause. A tracer may pass `ticks`, to get how long each call took.
 */
EXPORT int slimrt_run(run_state *run, team *t, i64 threads, i64 *ticks) {
    i64 arguments[1 + MAX_EPILOGUES][MAX_ARGUMENTS];
    team alone;
    if (!t) (t = &alone)->failure = STATUS_OK;
    t->threads = threads;
    for (int i = 0; i <= MAX_EPILOGUES; i++) t->arguments[i] = arguments[i];
    for (i64 entered = clock_ticks(), now = entered; next_call(run)->function; run->done++) {
        /* Unsigned, so that a clock that is set back also makes a pause. */
        if ((uint64_t)(now - entered) > (uint64_t)ticks_between_pauses()) return PAUSED;
        const call *c = next_call(run);
        i64 tasks = c->tasks, is_brief = c->is_brief, start = now;
        t->function = POINTER(kernel, c->function);
        t->epilogues = c->epilogues;
        for (i64 i = 0; i <= t->epilogues; i++) resolve(run, arguments[i]);
        if (t != &alone && tasks > 1)
            share_tasks(t, tasks);
        else
            for (i64 task = 0; task < tasks; task++) run_task(t, task, 0);
        if (READ(t->failure) != STATUS_OK) break;
        if (ticks || !is_brief || run->done % MAX_BRIEF_CALLS == 0) now = clock_ticks();
        if (ticks) ticks[run->done] = now - start;
    }
    WRITE(t->round, -1);
    return t->failure;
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

/* Sends the helpers away from a run that an interrupt kept from starting or finishing. */
EXPORT void slimrt_dismiss(team *t) { WRITE(t->round, -1); }
