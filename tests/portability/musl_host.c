/* Loads the library argv[1] as ctypes would, and has two threads run one call of the kernel argv[2], a gather. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "abi.h"

static void *library, *team;

static void *help(void *unused) {
    ((void (*)(void *, i64))dlsym(library, "slimrt_help"))(team, 1);
    return unused;
}

int main(int argc, char **argv) {
    if (argc != 3 || !(library = dlopen(argv[1], RTLD_NOW))) return fprintf(stderr, "%s\n", dlerror());
    team = calloc(1, *(i64 *)dlsym(library, "slimrt_team_size"));

    char letters[] = "lmsu", word[5] = "";
    i64 indices[] = {1, 3, 2, -4}, nowhere[2] = {0};
    gathering arguments = {word, letters, indices, .outer = 1, .size = 4, .count = 4, .piece_bytes = 1, .index_bytes = 8, .task_pieces = 1};
    enum { WORDS = sizeof arguments / sizeof(i64), HEAD = 6 };
    /* As in runner.c: a call of four tasks, whose pointers pass for numbers, and then one with no function. */
    i64 calls[HEAD + WORDS + 1] = {(i64)dlsym(library, argv[2]), 4, 0, 0, WORDS};
    *(gathering *)(calls + HEAD) = arguments;
    i64 state[] = {0, (i64)calls, (i64)nowhere, 0};

    pthread_t helper;
    pthread_create(&helper, NULL, help, NULL);
    int status = ((int (*)(void *, void *, i64, void *))dlsym(library, "slimrt_run"))(state, team, 2, NULL);
    pthread_join(helper, NULL);
    puts(word);
    return status;
}
