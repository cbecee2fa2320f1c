/*
 * What a launcher starts on each node: runs the program, and writes all that it does into a log.
 * The launcher's own streams will not do, since it may cut, label or redirect them.
 *
 * Usage: rank STAGE
 * It is copied to the stage, and uses libc only, so the node needs nothing of ours.
 */
#include "base/files.h"
#include "base/scratch.h"
#include "base/text.h"
#include "events/listener.h"
#include "helpers/launch/mail.h"
#include "helpers/launch/place.h"
#include "process/process_tree.h"
#include "run/prompts.h"
#include "runtime/common/event_kinds.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

/* An unfinished line is held, so that another rank's does not cut it. */
static const double LINE_PATIENCE = 0.5, LONE_LINE_PATIENCE = 0.02;
/* These spare the file server. */
static const double SEND_INTERVAL = 0.005, ORDER_LOOK = 0.05;
enum { FULL_LOG = 1 << 20, RANKS_PER_LOOK = 32 };

struct rank {
    struct output output; /* for the prompts */
    struct rank_place place;
    struct loop *loop;
    struct job *job;
    struct prompts prompts;
    struct buf unsent, open_lines[STREAM_COUNT];
    struct watch line_timer, order_timer, signals;
    off_t log_end, input_start;
    bool is_full, is_dismissed, has_failed;
};

static void add_lines(struct rank *rank, enum stream stream, size_t length)
{
    struct buf *held = &rank->open_lines[stream];

    if (!length)
        return;
    mail_add(&rank->unsent, stream == STREAM_OUT ? RECORD_STDOUT : RECORD_STDERR, held->data,
             length);
    buf_drop_front(held, length);
}

static void add_open_lines(struct rank *rank)
{
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        add_lines(rank, stream, rank->open_lines[stream].length);
}

static void hold_open_lines(struct rank *rank)
{
    rank->line_timer.deadline =
        loop_now() + (rank->place.rank_count == 1 ? LONE_LINE_PATIENCE : LINE_PATIENCE);
}

/* The rest of the line may be waiting in the pipe. */
static void on_line_overdue(void *context)
{
    struct rank *rank = context;

    if (rank->is_full)
        hold_open_lines(rank);
    else
        job_drain(rank->job);
    if (!rank->line_timer.deadline)
        add_open_lines(rank);
}

static void on_output(void *context, enum stream stream, const char *bytes, size_t length)
{
    struct rank *rank = context;
    struct buf *held = &rank->open_lines[stream];
    const char *last = memrchr(bytes, '\n', length);

    buf_add(held, bytes, length);
    if (last || held->length > FULL_LOG)
        add_lines(rank, stream, held->length - (last ? (size_t)(bytes + length - last - 1) : 0));
    if (held->length && (last || !rank->line_timer.deadline))
        hold_open_lines(rank);
}

static void add_after_output(struct rank *rank, enum record_kind kind, const void *bytes,
                             size_t length)
{
    job_drain(rank->job);
    add_open_lines(rank);
    mail_add(&rank->unsent, kind, bytes, length);
}

static void on_event(void *context, const char *line, size_t length)
{
    struct rank *rank = context;

    if (text_starts(line, "{\"event\":\"input\""))
        rank->prompts.announced = true;
    else
        add_after_output(rank, RECORD_EVENT, line, length);
}

static void ask(struct output *output)
{
    add_after_output((struct rank *)output, RECORD_WANTS_INPUT, "", 0);
}

/* The relay passes on whatever it has read, which need not be one line. */
static void serve_input(struct rank *rank)
{
    struct record *records = NULL;
    size_t count = 0;

    if (!rank->prompts.is_asking) {
        prompts_serve(&rank->prompts, rank->job, &rank->output);
        return;
    }
    mail_receive(rank->place.input, &rank->input_start, &records, &count);
    for (size_t i = 0; i < count; i++) {
        if (records[i].bytes.length)
            job_send_input(rank->job, records[i].bytes.data, records[i].bytes.length);
        else
            job_close_input(rank->job);
        prompts_begin(&rank->prompts);
    }
    mail_release(records, count);
}

static void signal_program(pid_t program, void *number)
{
    kill(program, *(int *)number);
}

static void on_signal(void *context)
{
    struct rank *rank = context;
    struct signalfd_siginfo signal;

    while (read(rank->signals.fd, &signal, sizeof signal) == sizeof signal)
        if (rank->job && rank->place.passes_signals)
            process_tree_each_child(job_root(rank->job), signal_program,
                                    &(int){(int)signal.ssi_signo});
}

/* Launchers pass these on, as a warning before a time limit for one. */
static void catch_users_signals(struct rank *rank)
{
    sigset_t caught;

    sigemptyset(&caught);
    sigaddset(&caught, SIGUSR1);
    sigaddset(&caught, SIGUSR2);
    sigprocmask(SIG_BLOCK, &caught, NULL);
    rank->signals = (struct watch){signalfd(-1, &caught, SFD_NONBLOCK | SFD_CLOEXEC), POLLIN,
                                   .callback = on_signal, .context = rank};
    loop_add(rank->loop, &rank->signals);
}

static void look_at_order(void *context)
{
    struct rank *rank = context;

    rank->is_dismissed = mail_size(rank->place.order) < 0;
    rank->order_timer.deadline =
        loop_now() + ORDER_LOOK * (1 + (double)rank->place.rank_count / RANKS_PER_LOOK);
}

static void send_records(struct rank *rank)
{
    off_t size = rank->is_full ? mail_size(rank->place.log) : rank->log_end;

    if (size > 0 && rank->is_full)
        return;
    rank->log_end = size;
    rank->is_full = size + (off_t)rank->unsent.length > FULL_LOG;
    if (rank->is_full)
        mail_add(&rank->unsent, RECORD_FULL, "", 0);
    if (rank->unsent.length && !mail_send(rank->place.log, &rank->log_end, &rank->unsent)) {
        perror(JC_LINE_PREFIX "a rank cannot write to the notebook's folder");
        rank->has_failed = true;
    }
}

static bool must_stop(const struct rank *rank)
{
    return rank->is_dismissed || rank->has_failed || loop_quitting(rank->loop);
}

static double time_to_wait(const struct rank *rank)
{
    double until_look = rank->prompts.next_look - loop_now();

    if (rank->is_full || rank->unsent.length)
        return SEND_INTERVAL;
    if (rank->place.number || rank->prompts.is_asking)
        return ORDER_LOOK;
    return until_look > 0 ? until_look : 0;
}

static void supervise(struct rank *rank, struct listener *listener)
{
    prompts_begin(&rank->prompts);
    for (double next_send = 0; !job_finished(rank->job) && !must_stop(rank);) {
        if (loop_now() >= next_send) {
            send_records(rank);
            next_send = loop_now() + SEND_INTERVAL;
        }
        job_pause_output(rank->job, rank->is_full);
        listener_pause(listener, rank->is_full);
        loop_step(rank->loop, time_to_wait(rank));
        if (!rank->place.number && !job_finished(rank->job))
            serve_input(rank);
    }
}

/* Returns the wait status. */
static int run_program(struct rank *rank, const char *folder, struct error *err)
{
    char *socket = path_join(folder, "events");
    struct listener *listener = listener_open(rank->loop, socket, on_event, rank, err);
    struct job_spec spec = {&rank->place.argv, &rank->place.env,
                            .input = rank->place.number ? JOB_INPUT_NONE : JOB_INPUT_PIPE,
                            .on_output = on_output, .context = rank};
    int status = 0;

    strv_pushf(&rank->place.env, JC_SOCKET_VARIABLE "=%s", socket);
    if (rank->place.number)
        strv_pushf(&rank->place.env, JC_RANK_VARIABLE "=%d", rank->place.number);
    rank->job = listener ? job_start(rank->loop, &spec, err) : NULL;
    if (rank->job) {
        supervise(rank, listener);

        bool has_ended = job_finished(rank->job) && !loop_quitting(rank->loop);
        job_stop(rank->job);
        listener_drain(listener);
        status = has_ended ? job_status(rank->job) : 0;
        if (job_started(rank->job, err))
            add_after_output(rank, has_ended ? RECORD_ENDED : RECORD_STOPPED, &status,
                             sizeof status);
    }
    loop_remove(rank->loop, &rank->line_timer);
    job_abandon(rank->job);
    rank->job = NULL;
    if (listener)
        listener_close(listener);
    free(socket);
    return status;
}

static void serve(struct rank *rank, struct error *err)
{
    struct scratch scratch;
    int status = 0;

    mail_add(&rank->unsent, RECORD_STARTED, &rank->place.rank_count, sizeof(int));
    if (!rank->place.argv.count) {
        mail_add(&rank->unsent, RECORD_ENDED, &status, sizeof status);
    } else if (scratch_create(&scratch, err)) {
        status = run_program(rank, scratch.path, err);
        scratch_remove(&scratch);
    }
    for (send_records(rank); rank->unsent.length && !loop_quitting(rank->loop); send_records(rank))
        loop_step(rank->loop, SEND_INTERVAL);
    /* Or mpirun would kill the others at once, which may be about to report the same. */
    while (status && !must_stop(rank))
        loop_step(rank->loop, -1);
}

int main(int argc, char **argv)
{
    struct rank rank = {.output.ask = ask, .loop = loop_new()};
    struct error err = {0};

    rank.line_timer = (struct watch){.fd = -1, .callback = on_line_overdue, .context = &rank};
    rank.order_timer = (struct watch){
        .fd = -1, .deadline = loop_now() + ORDER_LOOK, .callback = look_at_order, .context = &rank};
    loop_add(rank.loop, &rank.line_timer);
    loop_add(rank.loop, &rank.order_timer);
    loop_catch_signals(rank.loop);
    catch_users_signals(&rank);
    if (argc != 2) {
        error_set(&err, "this program is a part of jupyter-cuda, which starts it");
    } else if (place_take(&rank.place, argv[1], &err)) {
        err = (struct error){0};
        serve(&rank, &err);
    }
    if (err.message[0])
        fprintf(stderr, JC_LINE_PREFIX "%s.\n", err.message);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        buf_release(&rank.open_lines[stream]);
    buf_release(&rank.unsent);
    place_release(&rank.place);
    loop_free(rank.loop);
    return err.message[0] || rank.has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
