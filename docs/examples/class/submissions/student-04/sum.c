#include <stdio.h>

int main(void) {
    int n, x;
    long long sum = 0 /* The mistake: no semicolon. */
    for (scanf("%d", &n); n > 0; n--) {
        scanf("%d", &x);
        sum += x;
    }
    printf("%lld\n", sum);
}
