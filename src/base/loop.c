/* The event loop: poll() over watches, with deadlines and signals. */
#include "base/loop.h"

#include "base/files.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <time.h>
#include <unistd.h>

struct loop {
    struct watch **watches; /* a removed one leaves NULL until the next step */
    size_t count;
    struct watch signals;
    bool interrupted;
    bool quitting;
};

double loop_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

struct loop *loop_new(void)
{
    struct loop *loop = xcalloc(1, sizeof *loop);

    loop->signals.fd = -1;
    return loop;
}

void loop_free(struct loop *loop)
{
    file_close(&loop->signals.fd);
    free(loop->watches);
    free(loop);
}

void loop_add(struct loop *loop, struct watch *watch)
{
    loop->watches = xgrow(loop->watches, loop->count, sizeof(struct watch *));
    loop->watches[loop->count++] = watch;
}

void loop_remove(struct loop *loop, struct watch *watch)
{
    for (size_t i = 0; i < loop->count; i++)
        if (loop->watches[i] == watch)
            loop->watches[i] = NULL;
}

static void forget_removed(struct loop *loop)
{
    size_t kept = 0;

    for (size_t i = 0; i < loop->count; i++)
        if (loop->watches[i])
            loop->watches[kept++] = loop->watches[i];
    loop->count = kept;
}

void loop_step(struct loop *loop, double seconds)
{
    forget_removed(loop);

    size_t count = loop->count;
    struct pollfd *polled = xcalloc(count, sizeof *polled);
    double now = loop_now();

    for (size_t i = 0; i < count; i++) {
        const struct watch *watch = loop->watches[i];
        double left = watch->deadline > now ? watch->deadline - now : 0;

        polled[i] = (struct pollfd){watch->events ? watch->fd : -1, watch->events, 0};
        if (watch->deadline > 0 && (seconds < 0 || left < seconds))
            seconds = left;
    }
    struct timespec limit = {(time_t)seconds, (long)((seconds - (double)(time_t)seconds) * 1e9)};
    ppoll(polled, count, seconds < 0 ? NULL : &limit, NULL);

    now = loop_now();
    for (size_t i = 0; i < count; i++) {
        struct watch *watch = loop->watches[i];
        bool due = watch && watch->deadline > 0 && watch->deadline <= now;

        if (due)
            watch->deadline = 0;
        if (due || (watch && polled[i].revents))
            watch->callback(watch->context);
    }
    free(polled);
}

void loop_set_interrupted(struct loop *loop, bool interrupted)
{
    loop->interrupted = interrupted;
}

bool loop_interrupted(const struct loop *loop)
{
    return loop->interrupted || loop->quitting;
}

void loop_quit(struct loop *loop)
{
    loop->quitting = true;
}

bool loop_quitting(const struct loop *loop)
{
    return loop->quitting;
}

static void read_signals(void *context)
{
    struct loop *loop = context;
    struct signalfd_siginfo signal;

    while (read(loop->signals.fd, &signal, sizeof signal) == sizeof signal) {
        if (signal.ssi_signo == SIGINT)
            loop->interrupted = true;
        else
            loop->quitting = true;
    }
}

void loop_catch_signals(struct loop *loop)
{
    sigset_t caught;

    sigemptyset(&caught);
    sigaddset(&caught, SIGINT);
    sigaddset(&caught, SIGTERM);
    sigaddset(&caught, SIGHUP);
    sigprocmask(SIG_BLOCK, &caught, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    loop->signals = (struct watch){.fd = signalfd(-1, &caught, SFD_NONBLOCK | SFD_CLOEXEC),
                                   .events = POLLIN,
                                   .callback = read_signals,
                                   .context = loop};
    loop_add(loop, &loop->signals);
}
