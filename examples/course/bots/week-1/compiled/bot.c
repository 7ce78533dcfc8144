/* Takes the first legal action. */
#include <stdio.h>
#include <string.h>

int main(void) {
    static char line[1 << 16];
    while (fgets(line, sizeof line, stdin)) {
        char *legal = strstr(line, "\"legal\":[");
        if (legal)
            printf("{\"action\": %.*s}\n", (int)strcspn(legal + 9, ",]"), legal + 9);
        else
            puts("{\"protocol\": 1}");
        fflush(stdout);
    }
}
