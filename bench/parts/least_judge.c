/* Runs a program as many times as asked, with only what a judge cannot do without: an input, its
   output read, limits, and its use of time and memory. It forks, since a child that shares its
   parent's memory until exec is charged with the parent's peak. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void limit(int resource, rlim_t most) {
    if (setrlimit(resource, &(struct rlimit){most, most})) _exit(1);
}

int main(int argc, char **argv) {
    char *command[] = {argv[1], 0}, *environment[] = {0}, bytes[4096];
    for (int left = atoi(argv[2]); left > 0; left--) {
        int input = memfd_create("input", MFD_CLOEXEC), output[2], status;
        if (pwrite(input, "1\n", 2, 0) != 2 || pipe2(output, O_CLOEXEC)) return 1;
        pid_t child = fork();
        if (child == 0) {
            if (dup2(input, 0) < 0 || dup2(output[1], 1) < 0 || dup2(output[1], 2) < 0) _exit(1);
            limit(RLIMIT_CPU, 4);
            limit(RLIMIT_STACK, 8 << 20);
            execve(argv[1], command, environment);
            _exit(1);
        }
        close(input);
        close(output[1]);
        while (read(output[0], bytes, sizeof bytes) > 0) continue;
        close(output[0]);
        struct rusage usage;
        if (wait4(child, &status, 0, &usage) != child || status != 0) return 1;
    }
    return 0;
}
