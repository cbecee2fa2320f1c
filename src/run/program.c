/* Supervises runs. Leaves judging their ends to report/failure/verdict.c. */
#include "run/program.h"

#include "base/files.h"
#include "base/set.h"
#include "events/listener.h"
#include "process/job.h"
#include "process/offspring.h"
#include "run/displays.h"
#include "run/progress.h"
#include "run/prompts.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

/* The second is longer than a process that hosts runs waits before it starts itself anew. */
static const double SLOW_RUN = 3, STOP_PATIENCE = 30;
/* Time for a run to hear that it is to stop, before the end of a child lets it go on. */
static const double KILL_INTERVAL = 0.1;
static const char UNREPORTED[] = JC_LINE_PREFIX JC_UNREPORTED_LINE;

struct run {
    const struct run_plan *plan;
    struct ending *ending;
    struct prompts prompts;
    struct displays displays;
    struct progress progress;
    struct set notes_shown;
    struct buf ends[STREAM_COUNT]; /* enough to find a line that comes in two reads */
    size_t bytes_out, bytes_before_exit_wait;
    bool is_queued, shows_queue;
    bool was_stopped;
    int signal;      /* that has ended the run, and not the process */
    bool has_exited; /* by the process's own word, with the status in `ending` */
};

struct program {
    struct loop *loop;
    enum program_kind kind;
    struct job *job;
    struct listener *listener;
    void (*ask_to_stop)(void *context); /* or NULL */
    void *stop_context;
    struct offspring offspring;
    struct run *run;               /* NULL between runs */
    struct buf held[STREAM_COUNT]; /* the last words of a process that ended between runs */
};

static void look_for_unreported_failure(struct run *run, enum stream stream, const char *bytes,
                                        size_t length)
{
    struct buf *end = &run->ends[stream];

    buf_add(end, bytes, length);
    if (memmem(end->data, end->length, UNREPORTED, strlen(UNREPORTED))) {
        json_t *event = event_new(JC_EVENT_UNREPORTED);

        event_log_add(&run->ending->log, event);
        json_decref(event);
    }
    if (end->length >= strlen(UNREPORTED))
        buf_drop_front(end, end->length - strlen(UNREPORTED) + 1);
}

static bool has_overflowed(const struct run_plan *plan)
{
    return plan->output->overflow && plan->output->overflow->message[0];
}

static void on_output(void *context, enum stream stream, const char *bytes, size_t length)
{
    struct program *program = context;
    struct run *run = program->run;

    if (!run) {
        buf_add(&program->held[stream], bytes, length);
        return;
    }
    /* Stopping takes time, in which a program can write gigabytes. */
    if (has_overflowed(run->plan) && (run->was_stopped || loop_interrupted(program->loop)))
        return;
    if (stream == STREAM_OUT)
        run->bytes_out += length;
    /* A shell command may have sent stderr to stdout. */
    if (stream == STREAM_ERR || run->plan->terminal)
        look_for_unreported_failure(run, stream, bytes, length);
    if (length)
        progress_make_way(&run->progress, run->plan->output, bytes[length - 1]);
    run->plan->output->stream(run->plan->output, stream, bytes, length);
}

/* A makefile has nvcc say the same for each file. */
static void show_note(struct run *run, const char *text)
{
    enum { MOST_NOTES = 100, LONGEST_NOTE = 4096 };

    if (json_object_size(run->notes_shown.members) < MOST_NOTES &&
        strnlen(text, LONGEST_NOTE) < LONGEST_NOTE && set_add(&run->notes_shown, text))
        output_note(run->plan->output, "%s", text);
}

static void show_queue(struct run *run, const char *text)
{
    struct output *output = run->plan->output;

    if (output->status && (text ? run->is_queued && !run->shows_queue : run->shows_queue))
        output->status(output, text);
    run->is_queued &= text != NULL;
    run->shows_queue = run->is_queued;
}

/* Returns false for an event that is to be judged when the run is over. */
static bool act_on(struct program *program, const json_t *event)
{
    struct run *run = program->run;

    switch (event_kind(event)) {
    case JC_EVENT_INPUT:
        run->prompts.announced = true;
        return true;
    case JC_EVENT_DISPLAY:
        progress_make_way(&run->progress, run->plan->output, '\n');
        displays_show(&run->displays, run->plan->output, event);
        return true;
    case JC_EVENT_PROGRESS:
        progress_show(&run->progress, run->plan->output, event);
        return true;
    case JC_EVENT_QUEUE:
        show_queue(run, json_get_text(event, "text", NULL));
        return true;
    case JC_EVENT_NOTE:
        if (json_object_get(event, "stack"))
            return false;
        progress_make_way(&run->progress, run->plan->output, '\n');
        show_note(run, json_get_text(event, "text", ""));
        return true;
    case JC_EVENT_EXIT_WAIT:
        run->bytes_before_exit_wait = run->bytes_out;
        return true;
    case JC_EVENT_EXIT_WAITED:
        return run->bytes_out == run->bytes_before_exit_wait;
    case JC_EVENT_EXITED:
        if (program->kind == PROGRAM_HOSTS_RUNS) {
            run->has_exited = true;
            run->signal = (int)json_get_integer(event, "signal", 0);
            run->ending->value = (int)(json_get_integer(event, "status", 0) & 0xFF);
        }
        return true;
    default:
        return false;
    }
}

/* Only during a run: between runs the listener is paused. */
static void on_event(void *context, const char *line, size_t length)
{
    struct program *program = context;
    json_t *event = event_parse(line, length);

    if (json_get_bool(event, "wait", false))
        job_drain(program->job);
    if (event && !act_on(program, event))
        event_log_add(&program->run->ending->log, event);
    json_decref(event);
}

static double sooner(double wait, double other)
{
    if (other < 0)
        other = 0;
    return wait < 0 || other < wait ? other : wait;
}

static bool must_stop(struct run *run)
{
    const struct run_plan *plan = run->plan;
    struct ending *ending = run->ending;

    if (plan->timeout > 0 && ending->seconds >= plan->timeout) {
        ending->kind = ENDING_TIMED_OUT;
    } else if (has_overflowed(plan)) {
        ending->kind = ENDING_FLOODED;
        ending->error = *plan->output->overflow;
    } else if (!(plan->should_stop && *plan->should_stop) &&
               !(plan->companion && plan->companion->has_lost_device)) {
        return false;
    }
    run->was_stopped = true;
    return true;
}

static void catch_up(void *context)
{
    const struct program *program = context;

    job_drain(program->job);
    listener_drain(program->listener);
}

static bool is_over(struct program *program)
{
    return job_finished(program->job) || program->run->has_exited ||
           loop_interrupted(program->loop) || must_stop(program->run);
}

static void await_end(struct program *program)
{
    struct run *run = program->run;
    const struct run_plan *plan = run->plan;
    struct ending *ending = run->ending;
    bool interactive = plan->output->input == INPUT_ASKED, slow_pending = plan->slow_note != NULL;
    const struct accompanied_run accompanied = {&ending->log, catch_up, program};
    struct companion *companion = plan->companion;

    while (!is_over(program)) {
        double due = companion ? companion->serve(companion, &accompanied) : -1;
        double before = loop_now(), wait = due;
        bool is_idle =
            run->is_queued || run->prompts.is_asking || (companion && companion->holds_program);

        if (companion && is_over(program))
            break;
        if (slow_pending && ending->seconds >= SLOW_RUN) {
            slow_pending = false;
            progress_make_way(&run->progress, plan->output, '\n');
            output_note(plan->output, "%s", plan->slow_note);
        }
        if (interactive)
            wait = sooner(wait, run->prompts.next_look - before);
        if (plan->timeout > 0)
            wait = sooner(wait, plan->timeout - ending->seconds);
        if (slow_pending)
            wait = sooner(wait, SLOW_RUN - ending->seconds);
        job_pause_output(program->job, plan->output->congested(plan->output));
        loop_step(program->loop, is_idle ? due : wait);
        ending->seconds += is_idle ? 0 : loop_now() - before;
        if (interactive && !job_finished(program->job))
            prompts_serve(&run->prompts, program->job, plan->output);
    }
}

static void stop_gently(struct program *program)
{
    struct run *run = program->run;
    double deadline = loop_now() + STOP_PATIENCE, next_kill = loop_now() + KILL_INTERVAL;

    if (!program->ask_to_stop || run->has_exited || job_finished(program->job))
        return;
    program->ask_to_stop(program->stop_context);
    job_pause_output(program->job, false);
    while (!run->has_exited && !job_finished(program->job) && !loop_quitting(program->loop) &&
           loop_now() < deadline) {
        loop_step(program->loop, sooner(KILL_INTERVAL, next_kill - loop_now()));
        /* system() waits for its child whatever happens. */
        if (run->has_exited || loop_now() >= next_kill) {
            offspring_kill_new(&program->offspring);
            next_kill = loop_now() + KILL_INTERVAL;
        }
    }
}

static void read_status(const struct program *program)
{
    struct ending *ending = program->run->ending;
    int status = job_status(program->job);

    /* VS Code interrupts each descendant itself, perhaps before it tells us. */
    if (loop_interrupted(program->loop) || (WIFSIGNALED(status) && WTERMSIG(status) == SIGINT)) {
        ending->kind = ENDING_INTERRUPTED;
    } else if (!job_started(program->job, &ending->error)) {
        ending->kind = ENDING_NOT_STARTED;
    } else if (!program->run->was_stopped && program->run->signal) {
        ending->kind = ENDING_SIGNALLED;
        ending->value = program->run->signal;
    } else if (!program->run->was_stopped && !program->run->has_exited) {
        ending->kind = WIFSIGNALED(status) ? ENDING_SIGNALLED : ENDING_EXITED;
        ending->value = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
        ending->left_others_running = job_left_others_running(program->job);
    }
}

static void set_run(struct program *program, struct run *run)
{
    program->run = run;
    job_pause_output(program->job, !run);
    listener_pause(program->listener, !run);
    for (int stream = 0; run && stream < STREAM_COUNT; stream++) {
        if (program->held[stream].length)
            on_output(program, stream, program->held[stream].data, program->held[stream].length);
        buf_release(&program->held[stream]);
    }
}

struct program *program_start(struct loop *loop, const struct run_plan *plan,
                              enum program_kind kind, struct error *err)
{
    static const enum job_input inputs[] = {[INPUT_NONE] = JOB_INPUT_NONE,
                                            [INPUT_ASKED] = JOB_INPUT_PIPE,
                                            [INPUT_INHERITED] = JOB_INPUT_INHERITED};
    struct program *program = xcalloc(1, sizeof *program);
    struct strv argv = STRV_INIT, env = STRV_INIT;
    struct job_spec job = {.argv = &argv,
                           .env = &env,
                           .input = inputs[plan->output->input],
                           .terminal = plan->terminal,
                           .tidies_up = plan->is_relay,
                           .on_output = on_output,
                           .context = program};
    char *socket = path_join(plan->folder, "events");

    strv_extend(&argv, &plan->prefix);
    strv_extend(&argv, &plan->argv);
    strv_pushf(&env, JC_SOCKET_VARIABLE "=%s", socket);
    displays_add_environment(plan->output, &env);
    strv_extend(&env, &plan->env);
    *program = (struct program){loop, kind,
                                .listener = listener_open(loop, socket, on_event, program, err)};
    if (program->listener)
        program->job = job_start(loop, &job, err);
    strv_release(&argv);
    strv_release(&env);
    free(socket);
    if (!program->job) {
        program_free(program);
        return NULL;
    }
    set_run(program, NULL);
    return program;
}

void program_supervise(struct program *program, const struct run_plan *plan, struct ending *ending)
{
    struct run run = {plan, .ending = ending, .is_queued = plan->is_relay};

    *ending = (struct ending){.kind = ENDING_EXITED, .timeout = plan->timeout};
    prompts_begin(&run.prompts);
    set_run(program, &run);
    await_end(program);
    if (plan->companion)
        plan->companion->leave(plan->companion);
    stop_gently(program);
    if (run.has_exited)
        job_drain(program->job);
    else
        job_stop(program->job);
    listener_drain(program->listener);
    read_status(program);
    set_run(program, NULL);
    show_queue(&run, NULL);
    progress_hide(&run.progress, plan->output);
    displays_release(&run.displays);
    set_release(&run.notes_shown);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        buf_release(&run.ends[stream]);
}

void program_set_stopper(struct program *program, void (*ask_to_stop)(void *context), void *context)
{
    program->ask_to_stop = ask_to_stop;
    program->stop_context = context;
    offspring_list(&program->offspring, job_root(program->job));
}

void program_replace_input(struct program *program, int pipe)
{
    job_replace_input(program->job, pipe);
}

bool program_is_gone(const struct program *program)
{
    return job_finished(program->job);
}

void program_free(struct program *program)
{
    if (!program)
        return;
    if (program->listener)
        listener_close(program->listener);
    job_abandon(program->job);
    offspring_release(&program->offspring);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        buf_release(&program->held[stream]);
    free(program);
}
