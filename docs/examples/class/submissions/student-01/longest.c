#include <stdio.h>
#include <string.h>

int main(void) {
    char word[100], best[100] = "";
    while (scanf("%99s", word) == 1)
        if (strlen(word) > strlen(best)) strcpy(best, word);
    puts(best);
}
