// Its first guess stays in the buffer, so each side waits for the other.
#include <stdio.h>

int main(void) {
    int low = 1, high;
    char reply[16] = "";
    scanf("%d", &high);
    while (reply[0] != 'c') {
        int guess = (low + high) / 2;
        printf("%d\n", guess);
        scanf("%15s", reply);
        if (reply[0] == 'h') low = guess + 1; else high = guess - 1;
    }
}
