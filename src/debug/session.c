/* Leaves a device's threads to its thread_control, and the protocol to adapter.c. */
#include "debug/session.h"

#include "base/files.h"
#include "base/text.h"
#include "debug/breakpoints.h"
#include "debug/mi.h"
#include "debug/problems.h"
#include "debug/stack.h"
#include "debug/steps.h"

#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The second is for a kernel on the CPU device to pause by itself, at a statement. */
static const double START_LOOK = 0.002, PAUSE_PATIENCE = 0.05;

static const char *const settings[] = {
    "-gdb-set print frame-arguments none",
    "-gdb-set print static-members off",
    "-gdb-set print repeats 0",
    "-gdb-set print null-stop on",
    "-gdb-set max-value-size 1048576",
    /* A call could wait for other threads, or fault, with nobody to see it. */
    "-gdb-set may-call-functions off",
    "-enable-pretty-printing",
    /* The runtime has uses for these, and tells of those that are crashes. */
    "-interpreter-exec console \"handle SIGSEGV SIGBUS SIGFPE SIGILL SIGABRT SIG64 nostop "
    "noprint\"",
    "-break-insert " JC_DEBUG_STOP_FUNCTION,
};

bool session_begin(struct session *session, const struct debug_run *run, struct sources *sources,
                   struct strv *env, struct error *err)
{
    static unsigned count;
    char *path = xasprintf("%s/debug-%u", run->folder, ++count);
    int file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    struct jc_debug_page *page = MAP_FAILED;

    if (file >= 0 && ftruncate(file, sizeof *page) == 0)
        page = mmap(NULL, sizeof *page, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (page == MAP_FAILED) {
        error_set_errno(err, "cannot write to the temporary folder");
    } else {
        page->kernel_process = getpid();
        page->chosen = run->chosen;
        *session = (struct session){.debuggee = {*run, sources, .page = page}};
        strv_pushf(env, JC_DEBUG_VARIABLE "=%s", path);
    }
    file_close(&file);
    free(path);
    return page != MAP_FAILED;
}

static void let_go(struct session *session)
{
    gdb_free(session->debuggee.gdb);
    session->debuggee.gdb = NULL;
    session->debuggee.page->state = JC_DEBUG_OVER;
    session->state = SESSION_OVER;
}

static void update_breakpoints(struct session *session)
{
    /* The client may change them again meanwhile. */
    while (session->has_stale_breakpoints) {
        session->has_stale_breakpoints = false;
        breakpoints_update(&session->debuggee);
    }
}

static void run_on(struct session *session, const char *command)
{
    struct debuggee *debuggee = &session->debuggee;

    update_breakpoints(session);
    stack_release(&debuggee->stop);
    session->state = SESSION_RUNNING;
    /* As when there is no function to step out to. */
    if (!gdb_ask(debuggee->gdb, "%s", command)) {
        steps_end(debuggee);
        if (!gdb_ask(debuggee->gdb, "-exec-continue"))
            let_go(session);
    }
}

static void explain_refusal(const struct debuggee *debuggee, const char *words)
{
    const char *name = path_name(debuggee->run.gdb);

    if (strstr(words, "ptrace"))
        output_note(debuggee->run.output,
                    "this cell runs without the debugger, because the system forbids %s to trace "
                    "it. Start a container with --cap-add=SYS_PTRACE; elsewhere, ask for "
                    "`sysctl kernel.yama.ptrace_scope=1`.",
                    name);
    else
        output_note(debuggee->run.output,
                    "this cell runs without the debugger, because %s did not start: %s", name,
                    words);
}

static void attach(struct session *session)
{
    struct debuggee *debuggee = &session->debuggee;
    struct error err;

    session->process = debuggee->page->process;
    debuggee->gdb = gdb_attach(debuggee->run.loop, debuggee->run.gdb, session->process, &err);
    if (!debuggee->gdb) {
        if (!loop_interrupted(debuggee->run.loop))
            explain_refusal(debuggee, err.message);
        let_go(session);
        /* A gdb that was given up may have left it stopped. */
        kill(session->process, SIGCONT);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        gdb_ask(debuggee->gdb, "%s", settings[i]);
    for (const char *const *setting = debuggee->run.control->settings; setting && *setting;
         setting++)
        gdb_ask(debuggee->gdb, "%s", *setting);
    debuggee->page->state = JC_DEBUG_ATTACHED;
    session->has_stale_breakpoints = true;
    run_on(session, "-exec-continue");
}

static void interrupt(struct session *session)
{
    session->interrupts_at = 0;
    if (!session->is_interrupting)
        session->is_interrupting = gdb_ask(session->debuggee.gdb, "-exec-interrupt");
}

json_t *session_poll(struct session *session)
{
    struct debuggee *debuggee = &session->debuggee;

    if (session->state == SESSION_AWAITING_PROGRAM && debuggee->page->process > 0)
        attach(session);
    if (!debuggee->gdb)
        return NULL;

    json_t *record = gdb_take_stop(debuggee->gdb);
    if (!record && gdb_is_gone(debuggee->gdb)) {
        output_note(debuggee->run.output,
                    "%s has ended unexpectedly, so the debugger has left this "
                    "cell.",
                    path_name(debuggee->run.gdb));
        let_go(session);
    } else if (!record && session->state == SESSION_RUNNING && session->interrupts_at &&
               session->interrupts_at <= loop_now()) {
        interrupt(session);
        record = gdb_take_stop(debuggee->gdb);
    }
    return record;
}

double session_patience(const struct session *session)
{
    if (session->state == SESSION_AWAITING_PROGRAM)
        return START_LOOK;
    if (session->state != SESSION_RUNNING)
        return -1;
    if (gdb_has_stop(session->debuggee.gdb))
        return 0;
    return session->interrupts_at ? fmax(0, session->interrupts_at - loop_now()) : -1;
}

static enum sighting examine_host(struct debuggee *debuggee, const json_t *record)
{
    struct stop *stop = &debuggee->stop;
    long long number = mi_number(record, "bkptno");

    stack_read(debuggee);
    if (stack_has(stop, JC_DEBUG_STOP_FUNCTION) && debuggee->page->stop.cause == JC_STOP_CRASH &&
        !debuggee->page->stop.was_seen) {
        problems_describe(debuggee, JC_EVENT_CRASH);
        stop->reason = "exception";
        stop->sequel = STOP_ENDS_PROGRAM;
        return SIGHTING_SHOW;
    }
    if (breakpoints_cover(debuggee, number, stack_own_top(stop))) {
        breakpoints_find(debuggee, number)->was_reached = true;
        stop->reason = "breakpoint";
        return SIGHTING_SHOW;
    }
    if (debuggee->is_pausing) {
        if (!json_array_size(stop->frames))
            stack_read_own_thread(debuggee);
        stop->reason = "pause";
        return SIGHTING_SHOW;
    }
    if (!debuggee->step.kind || debuggee->step.is_on_device)
        return SIGHTING_PASS;
    if (debuggee->host_thread != debuggee->step.host_thread) {
        debuggee->host_thread = debuggee->step.host_thread;
        if (!gdb_ask(debuggee->gdb, "-thread-select %ld", debuggee->host_thread))
            return SIGHTING_PASS;
        stack_read(debuggee);
    }
    return SIGHTING_STEP;
}

static void show(struct session *session)
{
    struct debuggee *debuggee = &session->debuggee;

    if (!debuggee->stop.reason)
        debuggee->stop.reason = "step";
    steps_end(debuggee);
    debuggee->page->step = JC_STEP_NONE;
    debuggee->is_pausing = false;
    debuggee->page->wants_pause = false;
    debuggee->page->wants_launch_end = false;
    breakpoints_note_missed(debuggee, false);
    session->has_stale_breakpoints = true;
    session->interrupts_at = 0;
    session->stopped_at = loop_now();
    session->state = SESSION_STOPPED;
}

static bool is_interrupt(const json_t *record)
{
    return text_equal(json_get_text(record, "signal-name", ""), "SIGINT");
}

static bool is_exit(const json_t *record)
{
    return text_starts(json_get_text(record, "reason", ""), "exited");
}

void session_examine(struct session *session, const json_t *record)
{
    struct debuggee *debuggee = &session->debuggee;

    if (is_exit(record)) {
        let_go(session);
        return;
    }
    session->is_interrupting &= !is_interrupt(record);
    debuggee->host_thread = (long)mi_number(record, "thread-id");

    enum sighting sighting = debuggee->run.control->examine(debuggee, record);
    if (sighting == SIGHTING_HOST)
        sighting = examine_host(debuggee, record);
    debuggee->page->stop.was_seen |= stack_is_in_stop_function(record);

    const char *command = sighting == SIGHTING_STEP   ? steps_next_command(debuggee)
                          : sighting == SIGHTING_PASS ? "-exec-continue"
                                                      : NULL;
    if (command)
        run_on(session, command);
    else
        show(session);
}

static void count_time_stopped(struct session *session)
{
    if (session->state == SESSION_STOPPED)
        session->debuggee.page->nanoseconds_stopped +=
            (int64_t)((loop_now() - session->stopped_at) * 1e9);
}

void session_resume(struct session *session, enum jc_debug_step step)
{
    struct debuggee *debuggee = &session->debuggee;
    const char *command = NULL;

    /* A live process may start itself anew after a crash, which is none of gdb's business. */
    if (debuggee->stop.sequel == STOP_ENDS_DEVICE ||
        (debuggee->stop.sequel == STOP_ENDS_PROGRAM && debuggee->run.program_lives_on)) {
        session_leave(session, true);
        return;
    }
    count_time_stopped(session);
    update_breakpoints(session);
    step = step && !debuggee->stop.sequel ? debuggee->run.control->begin_step(debuggee, step)
                                          : JC_STEP_NONE;
    if (step) {
        gdb_ask(debuggee->gdb, "-stack-select-frame 0");
        steps_begin(debuggee, step);
        command = steps_next_command(debuggee);
    }
    run_on(session, command ? command : "-exec-continue");
}

void session_pause(struct session *session)
{
    if (session->state == SESSION_STOPPED)
        return;
    session->debuggee.is_pausing = true;
    session->debuggee.page->wants_pause = true;
    session->interrupts_at = loop_now() + PAUSE_PATIENCE;
}

void session_note_new_breakpoints(struct session *session)
{
    session->has_stale_breakpoints = true;
    if (session->state == SESSION_RUNNING && !session->interrupts_at)
        session->interrupts_at = loop_now();
}

/* An interrupt that was still on its way would end the program once gdb has gone. */
static bool take_interrupt(struct session *session)
{
    struct gdb *gdb = session->debuggee.gdb;
    bool is_running = session->state == SESSION_RUNNING, is_there = true;

    if (is_running && !gdb_has_stop(gdb))
        interrupt(session);
    while (is_there && (session->is_interrupting || gdb_has_stop(gdb))) {
        if (!is_running) {
            gdb_ask(gdb, "-break-delete");
            gdb_ask(gdb, "-exec-continue");
        }

        json_t *record = gdb_await_stop(gdb);
        is_there = record && !is_exit(record);
        is_running = false;
        session->is_interrupting &= !is_interrupt(record);
        json_decref(record);
    }
    return is_there;
}

void session_leave(struct session *session, bool spares_program)
{
    struct debuggee *debuggee = &session->debuggee;

    count_time_stopped(session);
    debuggee->page->state = JC_DEBUG_OVER;
    /* cuda-gdb would kill the process, whose variables a live one can still rescue. */
    session->has_lost_device |= debuggee->stop.sequel == STOP_ENDS_DEVICE;
    if (session->has_lost_device)
        spares_program = debuggee->run.program_lives_on;
    /* Or it would run into a breakpoint that gdb has left behind, and report a crash. */
    if (debuggee->gdb && !spares_program && !gdb_has_stop(debuggee->gdb))
        kill(session->process, SIGKILL);
    if (debuggee->gdb && spares_program && !session->has_lost_device && take_interrupt(session)) {
        /* cuda-gdb has to call the driver. */
        gdb_ask(debuggee->gdb, "-gdb-set may-call-functions on");
        gdb_ask(debuggee->gdb, "-break-delete");
        gdb_ask(debuggee->gdb, "-target-detach");
    }
    let_go(session);
}

void session_release(struct session *session)
{
    struct debuggee *debuggee = &session->debuggee;

    breakpoints_note_missed(debuggee, true);
    steps_end(debuggee);
    stack_release(&debuggee->stop);
    set_release(&debuggee->findings);
    json_decref(debuggee->places);
    json_decref(debuggee->breakpoints);
    munmap(debuggee->page, sizeof *debuggee->page);
}
