#include <stdio.h>

int main(void) {
    char best[100] = "", next[100];
    int from, to, most = 0;
    while (scanf(" %n%99s%n", &from, next, &to) == 1) {
        if (to - from < most) continue; /* The mistake: a later word wins a tie. */
        most = sprintf(best, "%s", next);
    }
    printf("%s\n", best);
}
