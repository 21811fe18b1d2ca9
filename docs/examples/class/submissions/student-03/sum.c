#include <stdio.h>

int main(void) {
    int count, sum = 0; /* The mistake: the sum needs 64 bits. */
    scanf("%d", &count);
    for (int i = 0; i < count; i++) {
        long long x;
        scanf("%lld", &x);
        sum += x;
    }
    printf("%d\n", sum);
}
