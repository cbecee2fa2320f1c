/*
 * The process that a live notebook's cells share.
 *
 * Usage: live FOLDER context|none
 * Each byte in the named pipe FOLDER/control is an order: 'r' to serve FOLDER/request, and 's' to
 * stop doing so; or 'f' to start anew, since a debugger has seen the GPU fault. A request ends with
 * an "exited" event.
 */
#include "common/debug.h"
#include "common/delivery.h"
#include "common/event.h"
#include "common/status.h"
#include "live/cell.h"
#include "live/device.h"
#include "live/device_variables.h"
#include "live/modules.h"
#include "live/request.h"
#include "live/rescue.h"
#include "live/survey.h"
#include "live/variables.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { TICK_MS = 10, BEYOND_CACHES = 64 << 10, CRASH_PATIENCE_MS = 2000 };

static const char *folder;
static sem_t asked;
static atomic_bool is_serving, is_probing_heap;
static struct jc_live_module *module;

static void give_up(void)
{
    jc_rescue_restart("damaged", jc_cell_end());
}

static void *listen_to_kernel(void *pipe)
{
    struct pollfd control = {(int)(intptr_t)pipe, POLLIN, 0};
    int waited_ms = 0;
    char order;

    for (;;) {
        if (poll(&control, 1, is_serving ? TICK_MS : -1) > 0 && read(control.fd, &order, 1) == 1) {
            if (order == 'r') {
                waited_ms = 0;
                jc_cell_forget_end();
                is_serving = true;
                sem_post(&asked);
            } else if (is_serving && order == 'f') {
                jc_rescue_restart("fault", jc_cell_end());
            } else if (is_serving) {
                jc_cell_stop();
            }
        }

        struct jc_cell_end end = jc_cell_end();
        jc_cell_urge();
        waited_ms += is_serving && (end.was_stopped || end.signal) ? TICK_MS : 0;
        if (waited_ms > (is_probing_heap ? CRASH_PATIENCE_MS : jc_live_device_patience_ms))
            jc_rescue_restart(is_probing_heap ? "damaged" : "stuck", end);
    }
    return NULL;
}

/* They last, since a variable may point to one. */
static char **copy_arguments(int *count)
{
    char **argv = NULL;

    *count = 0;
    JC_REQUEST_FOREACH("argument", argument) {
        argv = realloc(argv, (*count + 2) * sizeof *argv);
        if (!argv)
            abort();
        argv[(*count)++] = strdup(argument);
        argv[*count] = NULL;
    }
    return argv;
}

static void run_module(void)
{
    void (**constructors)(int, char **, char **) =
        (void (**)(int, char **, char **))(module->base + module->constructors.start);
    int argc;
    static char **argv;

    argv = copy_arguments(&argc);
    jc_device_variables_activate(module);
    for (size_t i = 0;
         !module->is_constructed && i < module->constructors.size / sizeof *constructors; i++) {
        constructors[i](argc, argv, environ);
        jc_live_device_settle();
    }
    module->is_constructed = true;
    errno = 0;
    if (module->main)
        jc_cell_returned(module->main(argc, argv, environ));
}

/* A crash inside malloc() leaves it locked, or its lists broken; this then never returns. */
static void probe_heap(void)
{
    is_probing_heap = true;
    void *volatile block = malloc(BEYOND_CACHES);
    free(block);
    is_probing_heap = false;
}

static void run(void (*code)(void))
{
    jc_cell_run(code);

    struct jc_cell_end end = jc_cell_end();
    if (end.signal)
        probe_heap();
    /* Files that a cell leaves open are there for the next shell command to read. */
    fflush(NULL);

    bool is_usable = jc_live_device_finish(end.was_stopped || end.signal || end.status);
    jc_status_flush();
    if (!is_usable)
        jc_rescue_restart("fault", jc_cell_end());
    jc_device_variables_back_up();
}

static void tell_debugger_of(const struct jc_block_of_memory *block, void *unused)
{
    (void)unused;
    jc_debug_add_allocation(block->start, block->size, strcmp(block->kind, "device") == 0);
}

/* Not before the module is active: that writes to code, which may then have breakpoints in it. */
static void run_activated(void)
{
    if (getenv(JC_DEBUG_VARIABLE))
        jc_live_device_prepare_for_debugger();
    jc_debug_begin();
    if (jc_debug_page)
        jc_live_device_each_block(tell_debugger_of, NULL);
    run(run_module);
}

/* Returns why it could not be done, or NULL. */
static const char *serve(void)
{
    const char *task = jc_request_text("task"), *why_not = NULL;

    jc_delivery_begin_cell();
    if (strcmp(task, "run") == 0) {
        jc_cell_collect_killed_children();
        jc_variables_exchange_values();
        jc_live_device_begin();
        if ((module = jc_modules_activate(folder, &why_not)))
            run_activated();
        else
            jc_live_device_finish(true);
    } else if (strcmp(task, "destroy") == 0) {
        run(jc_variables_destroy);
    } else if (strcmp(task, "survey") == 0) {
        jc_survey_send();
    } else if (strcmp(task, "hold") == 0) {
        if (!jc_live_device_hold())
            return "there is no memory for a copy of the data that was saved";
        jc_variables_hold();
    } else if (strcmp(task, "release") == 0) {
        jc_variables_release();
        jc_live_device_release();
    }
    return why_not;
}

static void report(struct jc_cell_end end, const char *refusal, const char *restart)
{
    struct jc_event event;

    is_serving = false;
    jc_event_begin(&event, JC_EVENT_SERVED);
    jc_event_bool(&event, "returned", end.has_returned);
    jc_event_integer(&event, "held", (long long)jc_survey_bytes_held());
    jc_event_string(&event, "restarted", restart);
    jc_event_string(&event, "refused", refusal);
    jc_event_send(&event);
    jc_event_begin(&event, JC_EVENT_EXITED);
    jc_event_integer(&event, "status", end.status);
    jc_event_integer(&event, "signal", end.signal);
    jc_event_send(&event);
}

static bool start_listening(void)
{
    char path[PATH_MAX];
    pthread_t thread;
    sigset_t all, before;

    snprintf(path, sizeof path, "%s/control", folder);
    intptr_t control = open(path, O_RDWR | O_CLOEXEC);
    sem_init(&asked, 0, 0);
    /* A cell's own signals, such as an alarm, are not for this thread. */
    sigfillset(&all);
    /* A restart hands this mask on to the driver's threads, and cuda-gdb calls them by this one. */
    sigdelset(&all, SIGURG);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool ok = control >= 0 && pthread_create(&thread, NULL, listen_to_kernel, (void *)control) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return ok;
}

int main(int argc, char **argv)
{
    struct jc_cell_end end;
    struct rlimit files;
    char request[PATH_MAX];

    if (argc != 3)
        return EXIT_FAILURE;
    folder = argv[1];
    /* A failed assert() starts with it. */
    program_invocation_short_name = "program";
    snprintf(request, sizeof request, "%s/request", folder);
    /* Each large allocation on a GPU holds a descriptor. */
    if (getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur < JC_RESCUE_MOST_DESCRIPTORS) {
        files.rlim_cur = files.rlim_max < JC_RESCUE_MOST_DESCRIPTORS ? files.rlim_max
                                                                     : JC_RESCUE_MOST_DESCRIPTORS;
        setrlimit(RLIMIT_NOFILE, &files);
    }
    jc_rescue_prepare(argv);

    const char *restart = jc_rescue_arrive(&end);
    jc_cell_prepare(give_up);
    jc_live_device_start(strcmp(argv[2], "context") == 0);
    if (!start_listening())
        jc_cell_end_process(EXIT_FAILURE);
    if (restart)
        report(end, NULL, restart);
    for (;;) {
        while (sem_wait(&asked) != 0)
            continue;
        if (!jc_request_read(request))
            jc_cell_end_process(EXIT_FAILURE);

        const char *refusal = serve();
        report(jc_cell_end(), refusal, NULL);
    }
}
