/* Answers with the first legal action. */
#include <stdio.h>
#include <string.h>

static char line[1 << 16];

int main(void) {
    while (fgets(line, sizeof line, stdin)) {
        char *legal = strstr(line, "\"legal\"");
        if (legal) {
            char *first = strchr(legal, '[') + 1;
            printf("{\"action\": %.*s}\n", (int)strcspn(first, ",]"), first);
        } else {
            puts("{\"protocol\": 1}");
        }
        fflush(stdout);
    }
}
