/*
 * Runs one program and lets none of its descendants outlive it or the kernel.
 * A subreaper is needed because PR_SET_PDEATHSIG alone misses grandchildren.
 */
#include "process/reaper.h"

#include "process/process_tree.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOT_STARTED = 127 };

static int left_running;

static void report(int kind, int value)
{
    struct reaper_report message = {kind, value, left_running};

    send(REAPER_SOCKET, &message, sizeof message, MSG_NOSIGNAL);
}

/* On a desktop, each session is scheduled as a group, which has a niceness of its own. */
static void lower_priority(const char *niceness)
{
    int amount = (int)strtol(niceness, NULL, 10);
    FILE *group = amount ? fopen("/proc/self/autogroup", "we") : NULL;

    if (group) {
        fputs(niceness, group);
        fclose(group);
    }
    if (amount)
        setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + amount);
}

static _Noreturn void become_program(const char *folder, char **argv)
{
    sigset_t none;

    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    /* Crashes are everyday results here, and must not fill the notebook's folder with cores. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (chdir(folder) != 0) {
        report(REAPER_NO_FOLDER, errno);
        _exit(NOT_STARTED);
    }
    execvp(argv[0], argv);
    report(REAPER_NO_PROGRAM, errno);
    _exit(NOT_STARTED);
}

/* Leaves the program unreaped, so that its number still names its process group. */
static bool has_ended(pid_t program)
{
    for (;;) {
        siginfo_t child = {0};

        if (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) != 0 || child.si_pid == 0)
            return false;
        if (child.si_pid == program)
            return true;
        waitpid(child.si_pid, NULL, 0);
    }
}

/* `kernel` may be -1, and so may `milliseconds`. */
static void wait_for_program(pid_t program, int child_signals, int kernel, int milliseconds)
{
    struct pollfd watched[] = {{kernel, POLLIN, 0}, {child_signals, POLLIN, 0}};
    struct signalfd_siginfo signal;

    while (!has_ended(program)) {
        if (poll(watched, 2, milliseconds) == 0 || watched[0].revents)
            return;
        while (read(child_signals, &signal, sizeof signal) > 0)
            continue;
    }
}

static void kill_child(pid_t child, void *context)
{
    (void)context;
    kill(-child, SIGKILL);
    kill(child, SIGKILL);
}

static void count_if_running(pid_t child, void *context)
{
    siginfo_t ended = {0};

    (void)context;
    left_running +=
        waitid(P_PID, (id_t)child, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && !ended.si_pid;
}

int main(int argc, char **argv)
{
    sigset_t all, child_only;
    int status = 0;

    if (argc < 5 || fcntl(REAPER_SOCKET, F_SETFD, FD_CLOEXEC) != 0) {
        fputs("This program is a part of jupyter-cuda, which starts it.\n", stderr);
        return 2;
    }
    /* VS Code signals every descendant of a kernel; the reaper must stay to clean up. */
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    sigemptyset(&child_only);
    sigaddset(&child_only, SIGCHLD);
    int child_signals = signalfd(-1, &child_only, SFD_NONBLOCK | SFD_CLOEXEC);
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    lower_priority(argv[2]);

    pid_t program = fork();
    if (program < 0) {
        report(REAPER_NO_PROGRAM, errno);
        return NOT_STARTED;
    }
    if (program == 0)
        become_program(argv[1], argv + 4);
    for (int stream = 0; stream < REAPER_SOCKET; stream++)
        close(stream);

    wait_for_program(program, child_signals, REAPER_SOCKET, -1);

    int seconds = (int)strtol(argv[3], NULL, 10);
    if (seconds && kill(program, SIGTERM) == 0)
        wait_for_program(program, child_signals, -1, 1000 * seconds);
    process_tree_each_child(getpid(), count_if_running, NULL);
    kill_child(program, NULL);
    process_tree_each_child(getpid(), kill_child, NULL);
    waitpid(program, &status, 0);
    report(REAPER_ENDED, status);
    /* Each death hands us the next generation. */
    do
        process_tree_each_child(getpid(), kill_child, NULL);
    while (wait(NULL) > 0);
    return 0;
}
