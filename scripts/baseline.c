/* The least that grading can cost: start a program on each case and compare bytes.
   usage: baseline PROGRAM FOLDER CASES JOBS, with cases named 1.in, 1.ans and so on. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int open_case(const char *folder, int number, const char *ending) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%d.%s", folder, number, ending);
    return open(path, O_RDONLY | O_CLOEXEC);
}

static int is_right(char *program, const char *folder, int number) {
    static char printed[1 << 16], expected[1 << 16];
    int input = open_case(folder, number, "in"), answer = open_case(folder, number, "ans"), output[2];
    if (input < 0 || answer < 0 || pipe2(output, O_CLOEXEC)) return 0;

    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_adddup2(&streams, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&streams, output[1], STDOUT_FILENO);
    pid_t solution;
    if (posix_spawn(&solution, program, &streams, NULL, (char *[]){program, NULL}, (char *[]){NULL})) return 0;
    posix_spawn_file_actions_destroy(&streams);
    close(output[1]);

    int same = 1, status;
    ssize_t length;
    while ((length = read(output[0], printed, sizeof printed)) > 0)
        same &= read(answer, expected, length) == length && memcmp(printed, expected, length) == 0;
    same &= read(answer, expected, 1) == 0;
    close(input);
    close(answer);
    close(output[0]);
    return waitpid(solution, &status, 0) == solution && status == 0 && same;
}

int main(int argc, char **argv) {
    if (argc != 5) return 2;
    int cases = atoi(argv[3]), jobs = atoi(argv[4]), failed = 0, status;
    for (int job = 1; job <= jobs; job++) {
        if (fork() != 0) continue;
        for (int number = job; number <= cases; number += jobs)
            if (!is_right(argv[1], argv[2], number)) return 1;
        return 0;
    }
    while (wait(&status) > 0) failed |= status != 0;
    return failed;
}
