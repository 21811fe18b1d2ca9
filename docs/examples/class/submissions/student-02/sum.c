#include <stdio.h>

int main(void) {
    long long value, total = 0;
    scanf("%*d");
    while (scanf("%lld", &value) == 1) total += value;
    printf("%d\n", (int)total); /* The mistake: the sum needs 64 bits. */
}
