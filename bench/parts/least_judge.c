/* Runs a program as many times as asked, with only what a judge cannot do without: an input, its
   output read, limits, and its own use of time and memory. A child is charged with the memory of
   the process that starts it, so a small starter makes each one on request. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct outcome {
    int status;
    struct rusage usage;
};

static void limit(int resource, rlim_t most) {
    if (setrlimit(resource, &(struct rlimit){most, most})) _exit(1);
}

static int start_on_request(int judge, char *program, int input, int output) {
    char *command[] = {program, 0}, *environment[] = {0}, request;
    while (read(judge, &request, 1) == 1) {
        pid_t child = vfork();
        if (child == 0) {
            if (dup2(input, 0) < 0 || dup2(output, 1) < 0 || dup2(output, 2) < 0) _exit(1);
            limit(RLIMIT_CPU, 4);
            limit(RLIMIT_STACK, 8 << 20);
            execve(program, command, environment);
            _exit(1);
        }
        struct outcome outcome;
        if (wait4(child, &outcome.status, 0, &outcome.usage) != child) return 1;
        if (write(judge, &outcome, sizeof outcome) != sizeof outcome) return 1;
    }
    return 0;
}

int main(int argc, char **argv) {
    int input = memfd_create("input", MFD_CLOEXEC), output[2], channel[2];
    if (pipe2(output, O_CLOEXEC | O_NONBLOCK)) return 1;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel)) return 1;
    if (fork() == 0) {
        close(channel[0]);
        return start_on_request(channel[1], argv[1], input, output[1]);
    }
    close(channel[1]);
    for (int left = atoi(argv[2]); left > 0; left--) {
        struct outcome outcome;
        char bytes[4096];
        if (pwrite(input, "1\n", 2, 0) != 2 || write(channel[0], "r", 1) != 1) return 1;
        if (read(channel[0], &outcome, sizeof outcome) != sizeof outcome || outcome.status) return 1;
        while (read(output[0], bytes, sizeof bytes) > 0) continue;
    }
    return 0;
}
