/* Runs a user's program or command to its end. Leaves judging that end to report/verdict.c. */
#include "run/program.h"

#include "base/files.h"
#include "base/text.h"
#include "run/displays.h"
#include "run/events.h"
#include "run/readers.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>

/* Looking for a blocked read starts eagerly, and slows down while none is found. */
static const double FIRST_LOOK = 0.005, SLOWEST_LOOK = 0.1;

enum { EVENT_LIMIT = 4096, EVENT_BYTES_LIMIT = 16 << 20 };

struct running {
    struct loop *loop;
    const struct program_spec *spec;
    struct ending *ending;
    struct job *job;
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
    struct running *running = context;

    running->bytes_out += stream == STREAM_OUT ? length : 0;
    running->spec->output->stream(running->spec->output, stream, bytes, length);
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

static void keep_event(struct running *running, json_t *event)
{
    size_t size = json_dumpb(event, NULL, 0, JSON_COMPACT);

    if (json_array_size(running->ending->events) < EVENT_LIMIT &&
        running->event_bytes + size <= EVENT_BYTES_LIMIT) {
        running->event_bytes += size;
        json_array_append(running->ending->events, event);
    }
}

static void on_event(void *context, json_t *event)
{
    struct running *running = context;
    json_t *events = running->ending->events;
    const char *kind = json_get_text(event, "event", "");

    if (json_get_bool(event, "wait", false) && running->job)
        job_drain(running->job);
    if (text_equal(kind, "input"))
        running->input_announced = true;
    else if (text_equal(kind, "display"))
        displays_show(&running->displays, running->spec->output, event);
    else if (text_equal(kind, "repeat"))
        count_repeat(events, event);
    else if (text_equal(kind, "exit_wait"))
        running->bytes_before_exit_wait = running->bytes_out;
    else if (text_equal(kind, "exit_waited") &&
             running->bytes_out == running->bytes_before_exit_wait)
        return;
    else
        keep_event(running, event);
}

static void look_again_soon(struct running *running)
{
    running->look_interval = FIRST_LOOK;
    running->next_look = loop_now() + FIRST_LOOK;
}

static bool wants_input(struct running *running)
{
    bool announced = running->input_announced;

    if (!announced && loop_now() < running->next_look)
        return false;
    running->input_announced = false;
    if (running->look_interval < SLOWEST_LOOK)
        running->look_interval *= 1.5;
    running->next_look = loop_now() + running->look_interval;

    /* Asked in this order, an empty pipe proves that the read cannot return by itself. */
    ino_t pipe = job_starved_input(running->job);
    return pipe && (announced || readers_are_waiting(job_root(running->job), pipe));
}

static void serve_input(struct running *running)
{
    struct output *output = running->spec->output;
    struct buf line = BUF_INIT;

    if (!running->asking) {
        running->asking = wants_input(running);
        if (running->asking) {
            job_drain(running->job);
            output->ask(output);
        }
        return;
    }

    enum answer answer = output->answer(output, &line);
    if (answer == ANSWER_LINE) {
        buf_addc(&line, '\n');
        job_send_input(running->job, line.data, line.length);
    } else if (answer == ANSWER_END_OF_FILE) {
        job_close_input(running->job);
    }
    running->asking = answer == ANSWER_PENDING;
    look_again_soon(running);
    buf_release(&line);
}

static double sooner(double wait, double other)
{
    if (other < 0)
        other = 0;
    return wait < 0 || other < wait ? other : wait;
}

static void supervise(struct running *running)
{
    const struct program_spec *spec = running->spec;
    struct ending *ending = running->ending;
    bool interactive = spec->output->input == INPUT_ASKED, slow_pending = spec->on_slow != NULL;

    look_again_soon(running);
    while (!job_finished(running->job) && !loop_interrupted(running->loop)) {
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
            running->was_stopped = true;
            return;
        }
        if (slow_pending && ending->seconds >= spec->slow_after) {
            slow_pending = false;
            spec->on_slow(spec->context);
        }
        if (interactive && !running->asking)
            wait = sooner(wait, running->next_look - before);
        if (spec->timeout > 0 && !running->asking)
            wait = sooner(wait, spec->timeout - ending->seconds);
        if (slow_pending && !running->asking)
            wait = sooner(wait, spec->slow_after - ending->seconds);
        job_pause_output(running->job, spec->output->congested(spec->output));
        loop_step(running->loop, wait);
        ending->seconds += running->asking ? 0 : loop_now() - before;
        if (interactive && !job_finished(running->job))
            serve_input(running);
    }
}

static void read_status(const struct running *running)
{
    struct ending *ending = running->ending;
    int status = job_status(running->job);

    /* VS Code interrupts each descendant itself, perhaps before it tells us. */
    if (loop_interrupted(running->loop) || (WIFSIGNALED(status) && WTERMSIG(status) == SIGINT)) {
        ending->kind = ENDING_INTERRUPTED;
    } else if (!job_started(running->job, &ending->error)) {
        ending->kind = ENDING_NOT_STARTED;
    } else if (running->was_stopped) {
        ending->kind = ENDING_EXITED;
    } else if (ending->kind != ENDING_TIMED_OUT && ending->kind != ENDING_FLOODED) {
        ending->kind = WIFSIGNALED(status) ? ENDING_SIGNALLED : ENDING_EXITED;
        ending->value = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
        ending->left_others_running = job_left_others_running(running->job);
    }
}

void program_run(struct loop *loop, const struct program_spec *spec, struct ending *ending)
{
    static const enum job_input inputs[] = {[INPUT_NONE] = JOB_INPUT_NONE,
                                            [INPUT_ASKED] = JOB_INPUT_PIPE,
                                            [INPUT_INHERITED] = JOB_INPUT_INHERITED};
    struct running running = {.loop = loop, .spec = spec, .ending = ending};
    struct strv env = STRV_INIT;
    char *socket = path_join(spec->folder, "events");

    *ending = (struct ending){
        .kind = ENDING_NOT_STARTED, .events = json_array(), .timeout = spec->timeout};
    strv_pushf(&env, "JUPYTER_CUDA_EVENTS=%s", socket);
    displays_add_environment(spec->output, &env);
    if (spec->env)
        strv_extend(&env, spec->env);

    struct job_spec job = {.argv = spec->argv,
                           .env = &env,
                           .input = inputs[spec->output->input],
                           .terminal = spec->terminal,
                           .on_output = on_output,
                           .context = &running};
    struct events *events = events_listen(loop, socket, on_event, &running, &ending->error);
    running.job = events ? job_start(loop, &job, &ending->error) : NULL;
    if (running.job) {
        supervise(&running);
        job_stop(running.job);
        events_drain(events);
        read_status(&running);
    }
    if (events)
        events_free(events);
    job_free(running.job);
    displays_release(&running.displays);
    strv_release(&env);
    free(socket);
}
