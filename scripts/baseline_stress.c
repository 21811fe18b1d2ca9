/* The least that a stress test can cost: start three programs for each input and compare bytes.
   usage: baseline_stress GENERATOR REFERENCE SOLUTION RUNS JOBS */
#define _GNU_SOURCE
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* Both streams are files in memory, which are used again for every run. */
static void run(char **argv, int input, int output) {
    if (lseek(input, 0, SEEK_SET) || lseek(output, 0, SEEK_SET) || ftruncate(output, 0)) exit(1);
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_adddup2(&streams, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&streams, output, STDOUT_FILENO);
    pid_t program;
    int status;
    if (posix_spawn(&program, argv[0], &streams, NULL, argv, (char *[]){NULL})) exit(1);
    posix_spawn_file_actions_destroy(&streams);
    if (waitpid(program, &status, 0) != program || status != 0) exit(1);
}

static void search(char **programs, int first, int runs, int step) {
    int input = memfd_create("input", 0), answer = memfd_create("answer", 0), output = memfd_create("output", 0);
    for (int number = first; number <= runs; number += step) {
        char seed[16], expected[256], printed[256];
        snprintf(seed, sizeof seed, "%d", number);
        run((char *[]){programs[0], seed, "1", NULL}, answer, input);
        run((char *[]){programs[1], NULL}, input, answer);
        run((char *[]){programs[2], NULL}, input, output);
        ssize_t length = pread(answer, expected, sizeof expected, 0);
        if (length <= 0 || pread(output, printed, sizeof printed, 0) != length) exit(1);
        if (memcmp(expected, printed, length)) exit(1);
    }
    exit(0);
}

int main(int argc, char **argv) {
    if (argc != 6) return 2;
    int runs = atoi(argv[4]), jobs = atoi(argv[5]), failed = 0, status;
    for (int job = 1; job <= jobs; job++)
        if (fork() == 0) search(argv + 1, job, runs, jobs);
    while (wait(&status) > 0) failed |= status != 0;
    return failed;
}
