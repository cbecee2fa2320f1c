/* Runs a user's program or command to its end. Leaves judging that end to report/failure/verdict.c.
 */
#include "run/program.h"

#include "base/files.h"
#include "base/text.h"
#include "events/listener.h"
#include "process/stdin_probe.h"
#include "run/displays.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Looking for a blocked read starts eagerly, and slows down while none is found. */
static const double FIRST_LOOK = 0.005, SLOWEST_LOOK = 0.1;

enum { EVENT_LIMIT = 4096, EVENT_BYTES_LIMIT = 16 << 20 };

struct program {
    struct loop *loop;
    const struct program_spec *spec;
    struct ending *ending;
    struct job *job;
    struct listener *events;
    struct program_spec early_spec; /* what `spec` points to until it runs */
    struct ending early_ending;
    int gate;        /* the loader waits for a byte here */
    bool has_exited; /* by the loader's word, with the status in `ending` */
    struct displays displays;
    bool was_stopped;
    size_t event_bytes;
    size_t bytes_out;
    size_t bytes_before_exit_wait;
    bool input_announced;
    bool asking;
    double next_look;
    double look_interval;
};

static void on_output(void *context, enum stream stream, const char *bytes, size_t length)
{
    struct program *program = context;

    program->bytes_out += stream == STREAM_OUT ? length : 0;
    program->spec->output->stream(program->spec->output, stream, bytes, length);
}

static bool same_member(const json_t *left, const json_t *right, const char *key)
{
    return json_equal(json_object_get(left, key), json_object_get(right, key));
}

static void count_repeat(json_t *events, const json_t *repeat)
{
    for (size_t i = json_array_size(events); i-- > 0;) {
        json_t *event = json_array_get(events, i);

        if (same_member(event, repeat, "site") && same_member(event, repeat, "pid")) {
            json_object_set(event, "count", json_object_get(repeat, "count"));
            json_object_set(event, "last_order", json_object_get(repeat, "order"));
            return;
        }
    }
}

static void keep_event(struct program *program, json_t *event)
{
    size_t size = json_dumpb(event, NULL, 0, JSON_COMPACT);

    if (json_array_size(program->ending->events) < EVENT_LIMIT &&
        program->event_bytes + size <= EVENT_BYTES_LIMIT) {
        program->event_bytes += size;
        json_array_append(program->ending->events, event);
    }
}

static void note_exit(struct program *program, const json_t *event)
{
    program->has_exited = true;
    program->ending->value = (int)(json_get_integer(event, "status", 0) & 0xFF);
}

static void on_event(void *context, json_t *event)
{
    struct program *program = context;
    json_t *events = program->ending->events;
    const char *kind = json_get_text(event, "event", "");

    if (json_get_bool(event, "wait", false) && program->job)
        job_drain(program->job);
    if (text_equal(kind, "input"))
        program->input_announced = true;
    else if (text_equal(kind, "exited") && program->spec->launcher)
        note_exit(program, event);
    else if (text_equal(kind, "display"))
        displays_show(&program->displays, program->spec->output, event);
    else if (text_equal(kind, "repeat"))
        count_repeat(events, event);
    else if (text_equal(kind, "exit_wait"))
        program->bytes_before_exit_wait = program->bytes_out;
    else if (text_equal(kind, "exit_waited") &&
             program->bytes_out == program->bytes_before_exit_wait)
        return;
    else
        keep_event(program, event);
}

static void look_again_soon(struct program *program)
{
    program->look_interval = FIRST_LOOK;
    program->next_look = loop_now() + FIRST_LOOK;
}

static bool wants_input(struct program *program)
{
    bool announced = program->input_announced;

    if (!announced && loop_now() < program->next_look)
        return false;
    program->input_announced = false;
    if (program->look_interval < SLOWEST_LOOK)
        program->look_interval *= 1.5;
    program->next_look = loop_now() + program->look_interval;

    /* Asked in this order, an empty pipe proves that the read cannot return by itself. */
    ino_t pipe = job_starved_input(program->job);
    return pipe && (announced || stdin_probe_finds_reader(job_root(program->job), pipe));
}

static void serve_input(struct program *program)
{
    struct output *output = program->spec->output;
    struct buf line = BUF_INIT;

    if (!program->asking) {
        program->asking = wants_input(program);
        if (program->asking) {
            job_drain(program->job);
            output->ask(output);
        }
        return;
    }

    enum answer answer = output->answer(output, &line);
    if (answer == ANSWER_LINE) {
        buf_addc(&line, '\n');
        job_send_input(program->job, line.data, line.length);
    } else if (answer == ANSWER_END_OF_FILE) {
        job_close_input(program->job);
    }
    program->asking = answer == ANSWER_PENDING;
    look_again_soon(program);
    buf_release(&line);
}

static double sooner(double wait, double other)
{
    if (other < 0)
        other = 0;
    return wait < 0 || other < wait ? other : wait;
}

static void supervise(struct program *program)
{
    const struct program_spec *spec = program->spec;
    struct ending *ending = program->ending;
    bool interactive = spec->output->input == INPUT_ASKED, slow_pending = spec->on_slow != NULL;

    look_again_soon(program);
    while (!job_finished(program->job) && !program->has_exited &&
           !loop_interrupted(program->loop)) {
        double before = loop_now(), wait = -1;

        if (spec->timeout > 0 && ending->seconds >= spec->timeout) {
            ending->kind = ENDING_TIMED_OUT;
            return;
        }
        if (spec->output->overflow && spec->output->overflow->message[0]) {
            ending->kind = ENDING_FLOODED;
            ending->error = *spec->output->overflow;
            return;
        }
        if (spec->should_stop && *spec->should_stop) {
            program->was_stopped = true;
            return;
        }
        if (slow_pending && ending->seconds >= spec->slow_after) {
            slow_pending = false;
            spec->on_slow(spec->context);
        }
        if (interactive && !program->asking)
            wait = sooner(wait, program->next_look - before);
        if (spec->timeout > 0 && !program->asking)
            wait = sooner(wait, spec->timeout - ending->seconds);
        if (slow_pending && !program->asking)
            wait = sooner(wait, spec->slow_after - ending->seconds);
        job_pause_output(program->job, spec->output->congested(spec->output));
        loop_step(program->loop, wait);
        ending->seconds += program->asking ? 0 : loop_now() - before;
        if (interactive && !job_finished(program->job))
            serve_input(program);
    }
}

static void read_status(const struct program *program)
{
    struct ending *ending = program->ending;
    int status = job_status(program->job);

    /* VS Code interrupts each descendant itself, perhaps before it tells us. */
    if (loop_interrupted(program->loop) || (WIFSIGNALED(status) && WTERMSIG(status) == SIGINT)) {
        ending->kind = ENDING_INTERRUPTED;
    } else if (!job_started(program->job, &ending->error)) {
        ending->kind = ENDING_NOT_STARTED;
    } else if (program->was_stopped || program->has_exited) {
        ending->kind = ENDING_EXITED;
    } else if (ending->kind != ENDING_TIMED_OUT && ending->kind != ENDING_FLOODED) {
        ending->kind = WIFSIGNALED(status) ? ENDING_SIGNALLED : ENDING_EXITED;
        ending->value = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
        ending->left_others_running = job_left_others_running(program->job);
    }
}

/* Open for writing as well, so that neither side's open() waits and no byte is lost. */
static bool add_launcher(struct program *program, struct strv *argv)
{
    const struct program_spec *spec = program->spec;
    char *gate = path_join(spec->folder, "gate");

    unlink(gate);
    if (mkfifo(gate, 0600) == 0)
        program->gate = open(gate, O_RDWR | O_CLOEXEC);
    if (program->gate < 0)
        error_set_errno(&program->ending->error, "cannot make a pipe in the temporary folder");
    strv_push_all(argv, spec->launcher, gate, spec->wants_context ? "context" : "none", NULL);
    free(gate);
    return program->gate >= 0;
}

struct program *program_start(struct loop *loop, const struct program_spec *spec)
{
    static const enum job_input inputs[] = {[INPUT_NONE] = JOB_INPUT_NONE,
                                            [INPUT_ASKED] = JOB_INPUT_PIPE,
                                            [INPUT_INHERITED] = JOB_INPUT_INHERITED};
    struct program *program = xcalloc(1, sizeof *program);
    struct error *err = &program->early_ending.error;
    struct strv argv = STRV_INIT, env = STRV_INIT;
    struct job_spec job = {.argv = &argv,
                           .env = &env,
                           .input = inputs[spec->output->input],
                           .terminal = spec->terminal,
                           .on_output = on_output,
                           .context = program};
    char *socket = path_join(spec->folder, "events");

    *program =
        (struct program){.loop = loop,
                         .spec = &program->early_spec,
                         .ending = &program->early_ending,
                         .early_spec = *spec,
                         .early_ending = {.kind = ENDING_NOT_STARTED, .events = json_array()},
                         .gate = -1};
    strv_pushf(&env, "JUPYTER_CUDA_EVENTS=%s", socket);
    displays_add_environment(spec->output, &env);
    if (spec->env)
        strv_extend(&env, spec->env);
    if (!spec->launcher || add_launcher(program, &argv))
        program->events = listener_open(loop, socket, on_event, program, err);
    strv_extend(&argv, spec->argv);
    if (program->events)
        program->job = job_start(loop, &job, err);
    strv_release(&argv);
    strv_release(&env);
    free(socket);
    return program;
}

/* Whoever ran last may still be giving back the GPU's memory, which this one may want. */
static void open_gate(struct program *program)
{
    job_await_stragglers(program->loop);
    if (!loop_interrupted(program->loop))
        file_write_all(program->gate, "", 1);
}

void program_finish(struct program *program, const struct program_spec *spec, struct ending *ending)
{
    *ending = program->early_ending;
    ending->timeout = spec->timeout;
    program->early_ending.events = NULL;
    program->ending = ending;
    program->spec = spec;
    if (program->job) {
        if (program->gate >= 0)
            open_gate(program);
        supervise(program);
        /* After exit, the driver takes a while to tear the context down, and nobody need wait. */
        if (program->has_exited)
            job_drain(program->job);
        else
            job_stop(program->job);
        listener_drain(program->events);
        read_status(program);
    }
    program_cancel(program);
}

void program_cancel(struct program *program)
{
    if (!program)
        return;
    if (program->events)
        listener_close(program->events);
    job_abandon(program->job);
    file_close(&program->gate);
    displays_release(&program->displays);
    json_decref(program->early_ending.events);
    free(program);
}

void program_run(struct loop *loop, const struct program_spec *spec, struct ending *ending)
{
    if (!spec->launcher)
        job_await_stragglers(loop);
    program_finish(program_start(loop, spec), spec, ending);
}
