/*
 * A thread looks at the running grid a few times a second, so a launch pays only for a lock, and a
 * block that never ends is seen too. It counts its own looks, which leaves out a debugger's stops.
 */
#include "cpu/executor/progress.h"

#include "common/delivery.h"
#include "common/event.h"
#include "cpu/hardware.h"

#include <pthread.h>
#include <signal.h>
#include <time.h>

enum { LOOK_MS = 250, SILENT_MS = 3000, REPORT_MS = 500 };

static struct watched {
    const struct jc_launch *launch; /* NULL between grids */
    const _Atomic uint64_t *taken;
    uint64_t batch;
    long long looks;
    bool is_recent, was_reported;
} watched;
static bool has_watcher;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void report(long long milliseconds)
{
    uint64_t blocks = jc_launch_blocks(watched.launch), taken = *watched.taken;
    uint64_t workers = jc_hardware_workers();
    uint64_t running = workers * watched.batch, done = taken > running ? taken - running : 0;
    struct jc_event event;

    jc_event_begin(&event, JC_EVENT_PROGRESS);
    jc_event_string(&event, "kernel", watched.launch->code.name);
    jc_event_integer(&event, "milliseconds", milliseconds);
    jc_event_integer(&event, "blocks", (long long)blocks);
    if (!watched.launch->shape.is_cooperative && blocks > workers)
        jc_event_integer(&event, "done", (long long)(done < blocks ? done : blocks - 1));
    jc_event_send(&event);
    watched.was_reported = true;
}

/* It ends when launches do, so that it keeps no process alive whose main has called pthread_exit.
 */
static void *watch(void *unused)
{
    for (bool goes_on = true; goes_on;) {
        nanosleep(&(struct timespec){.tv_nsec = LOOK_MS * 1000000L}, NULL);
        pthread_mutex_lock(&lock);

        long long milliseconds = LOOK_MS * watched.looks++;
        if (watched.launch && milliseconds >= SILENT_MS && milliseconds % REPORT_MS == 0)
            report(milliseconds);
        goes_on = has_watcher = watched.launch || watched.is_recent;
        watched.is_recent = false;
        pthread_mutex_unlock(&lock);
    }
    return unused;
}

static void forget_watcher(void)
{
    has_watcher = false;
    watched.launch = NULL;
    pthread_mutex_init(&lock, NULL);
}

__attribute__((constructor)) static void prepare_for_forks(void)
{
    pthread_atfork(NULL, NULL, forget_watcher);
}

/* The program's signals must go to its own threads. */
static bool start_watcher(void)
{
    sigset_t all, before;
    pthread_t thread;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);

    bool ok = pthread_create(&thread, NULL, watch, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (ok)
        pthread_detach(thread);
    return ok;
}

void jc_progress_begin(const struct jc_launch *launch, const _Atomic uint64_t *taken,
                       uint64_t batch)
{
    pthread_mutex_lock(&lock);
    watched = (struct watched){launch, taken, batch, .is_recent = true};
    has_watcher = has_watcher || (jc_delivery_is_immediate() && start_watcher());
    pthread_mutex_unlock(&lock);
}

/* Not inlined, since an event is large and a launch's stack may be small. */
static __attribute__((noinline)) void report_end(void)
{
    struct jc_event event;

    jc_event_begin(&event, JC_EVENT_PROGRESS);
    jc_event_send(&event);
}

void jc_progress_end(void)
{
    pthread_mutex_lock(&lock);
    watched.launch = NULL;
    if (watched.was_reported)
        report_end();
    pthread_mutex_unlock(&lock);
}
