/*
 * Stands in, on this machine, for a program that a launcher runs elsewhere. It outlives a kernel
 * that is killed for long enough to cancel the job and remove the stage.
 *
 * Usage: relay SCRATCH CACHE first|all LAUNCHER VARIABLES TOOL COMMAND
 * Each of the last four is a count, and that many words.
 */
#include "base/files.h"
#include "base/text.h"
#include "helpers/launch/gather.h"
#include "helpers/launch/mail.h"
#include "process/job.h"
#include "process/process_tree.h"

#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const double FIRST_LOOK = 0.002, SLOWEST_LOOK = 0.05, FETCH_INTERVAL = 0.5;
/* Until a wait is shown: once the launcher has spoken, and otherwise. */
static const double TOLD_WAIT = 0.5, SILENT_WAIT = 3;
/* After a rank has failed: for the others, and for what the launcher has to say. */
static const double OTHERS_PATIENCE = 2, WORDS_PATIENCE = 0.2;
/* For the launcher to end once its ranks are dismissed, and once it has had SIGTERM. */
static const double DISMISSAL_PATIENCE = 3, CANCEL_PATIENCE = 10;
enum { MOST_WORDS = 16384, RANKS_PER_LOOK = 16 };

/* What Slurm says of a wait is no news once that is over. */
static const char *const queue_talk[] = {"queued and waiting", "has been allocated",
                                         "job allocation",     "step creation",
                                         "Step created",       "are ready for job"};

struct relay {
    struct loop *loop;
    const char *name;
    struct stage stage;
    struct gathering gathering;
    struct job *launcher;
    struct buf words; /* the launcher's own */
    struct watch input;
    off_t input_end;
    double look, fetched_at;
    bool has_dismissed;
};

static void on_words(void *context, enum stream stream, const char *bytes, size_t length)
{
    struct relay *relay = context;

    (void)stream;
    if (!relay->has_dismissed && relay->words.length < MOST_WORDS)
        buf_add(&relay->words, bytes, length);
}

static void pass_input(void *context)
{
    struct relay *relay = context;
    char chunk[65536], *path = stage_file(&relay->stage, MAIL_INPUT);
    ssize_t got = read(STDIN_FILENO, chunk, sizeof chunk);
    struct buf record = BUF_INIT;

    mail_add(&record, RECORD_INPUT, chunk, got > 0 ? (size_t)got : 0);
    mail_send(path, &relay->input_end, &record);
    relay->gathering.wants_input = false;
    relay->look = FIRST_LOOK;
    free(path);
}

static void fetch_results(struct relay *relay)
{
    for (size_t rank = 0; rank < relay->gathering.count; rank++)
        stage_fetch_results(&relay->stage, rank);
    relay->fetched_at = loop_now();
}

static void step(struct relay *relay)
{
    double slowest = SLOWEST_LOOK * (1 + (double)relay->gathering.count / RANKS_PER_LOOK);

    relay->input.events = relay->gathering.wants_input ? POLLIN : 0;
    loop_step(relay->loop, relay->look);
    relay->look = gather(&relay->gathering) ? FIRST_LOOK : fmin(1.2 * relay->look, slowest);
    if (loop_now() > relay->fetched_at + FETCH_INTERVAL)
        fetch_results(relay);
}

static bool is_over(const struct relay *relay)
{
    return job_finished(relay->launcher) || loop_quitting(relay->loop);
}

static void await_start(struct relay *relay)
{
    double start = loop_now();
    bool has_told = false;

    for (; !is_over(relay) && !relay->gathering.has_started; step(relay)) {
        if (has_told || loop_now() < start + (relay->words.length ? TOLD_WAIT : SILENT_WAIT))
            continue;

        struct strv lines = STRV_INIT;
        strv_split(&lines, buf_text(&relay->words), "\n");

        char *text = xasprintf("Waiting for %s...%s%s", relay->name, lines.count ? " " : "",
                               lines.count ? lines.items[lines.count - 1] : "");
        gather_send(event_with_text(JC_EVENT_QUEUE, text));
        has_told = true;
        free(text);
        strv_release(&lines);
    }
}

static bool all_have_ended(const struct gathering *gathering)
{
    return gather_count(gathering, RANK_ENDED) == gathering->count;
}

/* The others may wait for the one that has failed for ever. */
static void await_end(struct relay *relay)
{
    while (!is_over(relay) && !relay->gathering.has_failure)
        step(relay);
    for (double end = loop_now() + OTHERS_PATIENCE; !is_over(relay) && loop_now() < end;
         step(relay))
        if (all_have_ended(&relay->gathering))
            end = fmin(end, loop_now() + WORDS_PATIENCE);
}

static void await_launcher(struct relay *relay, double seconds)
{
    for (double end = loop_now() + seconds; !job_finished(relay->launcher) && loop_now() < end;)
        step(relay);
}

static void terminate(pid_t process, void *unused)
{
    (void)unused;
    kill(process, SIGTERM);
}

/* Ranks that leave by themselves clear their nodes, and only a live srun can cancel its job. */
static void cancel(struct relay *relay)
{
    char *order = stage_file(&relay->stage, MAIL_ORDER);

    relay->has_dismissed = !job_finished(relay->launcher);
    unlink(order);
    free(order);
    await_launcher(relay, relay->gathering.has_started ? DISMISSAL_PATIENCE : 0);
    if (!job_finished(relay->launcher))
        process_tree_each_child(job_root(relay->launcher), terminate, NULL);
    await_launcher(relay, CANCEL_PATIENCE);
    job_stop(relay->launcher);
}

static void add_news(const struct relay *relay, struct buf *news)
{
    struct strv lines = STRV_INIT;

    strv_split(&lines, buf_text(&relay->words), "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        bool is_news = line[strspn(line, "-= ")];

        for (size_t j = 0; j < COUNT_OF(queue_talk); j++)
            is_news &= !strcasestr(line, queue_talk[j]) || strstr(line, "error");
        if (is_news)
            buf_addf(news, "\n    %s", line);
    }
    strv_release(&lines);
}

static void send_failure(const char *text, bool is_refusal)
{
    json_t *event = event_with_text(JC_EVENT_LAUNCHER_FAILED, text);

    json_object_set_new(event, "refused", json_boolean(is_refusal));
    gather_send(event);
}

static bool misses_stage(const struct relay *relay)
{
    const char *words = buf_text(&relay->words);

    return strstr(words, relay->stage.path) &&
           (strstr(words, "No such file") || strstr(words, "Permission denied") ||
            strstr(words, "could not access"));
}

/* Appends how the launcher has failed, if it has. */
static void add_complaint(const struct relay *relay, struct buf *text)
{
    const struct gathering *gathering = &relay->gathering;
    int status = job_status(relay->launcher);
    struct error err;

    if (relay->has_dismissed)
        return;
    if (!job_started(relay->launcher, &err))
        buf_addf(text, "The launcher did not start: %s.", err.message);
    else if (!gathering->has_started && misses_stage(relay))
        buf_addf(text,
                 "%s did not start the program. Its nodes must share the notebook's folder, and be "
                 "allowed to run programs there.",
                 relay->name);
    else if (!gathering->has_started)
        buf_addf(text, "%s did not start the program.", relay->name);
    else if (!all_have_ended(gathering))
        buf_addf(text, "%s ended the job before the program had finished.", relay->name);
    else if (status && !gathering->has_failure)
        buf_addf(text, "The program has ended, but %s has failed.", relay->name);
}

static void report(const struct relay *relay)
{
    struct buf text = BUF_INIT, news = BUF_INIT;

    add_complaint(relay, &text);
    add_news(relay, &news);

    bool has_failed = text.length || relay->gathering.has_failure;
    if (news.length)
        buf_addf(&text, "%s says:%s", text.length ? " It" : relay->name, news.data);
    if (text.length && has_failed)
        send_failure(text.data, !relay->gathering.has_started);
    else if (text.length)
        gather_send(event_with_text(JC_EVENT_NOTE, text.data));
    buf_release(&news);
    buf_release(&text);
}

static bool launch(struct relay *relay, const struct errand *errand, struct error *err)
{
    struct strv argv = STRV_INIT;

    strv_extend(&argv, &errand->launcher);
    stage_add_command(&relay->stage, &argv);
    relay->launcher = job_start(
        relay->loop,
        &(struct job_spec){&argv, .merge_streams = true, .on_output = on_words, .context = relay},
        err);
    strv_release(&argv);
    if (!relay->launcher)
        return false;
    await_start(relay);
    await_end(relay);
    cancel(relay);
    while (gather(&relay->gathering))
        continue;
    fetch_results(relay);
    report(relay);
    job_abandon(relay->launcher);
    return true;
}

static bool read_errand(int argc, char **argv, struct errand *errand)
{
    struct strv *lists[] = {&errand->launcher, &errand->env, &errand->tool, &errand->argv};
    int next = 4;

    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        long count = next < argc ? strtol(argv[next++], NULL, 10) : -1;

        if (count < 0 || count > argc - next)
            return false;
        *lists[i] = (struct strv){argv + next, (size_t)count};
        next += (int)count;
    }
    errand->scratch = argv[1];
    errand->cache = argv[2];
    errand->only_first_rank = text_equal(argv[3], "first");
    return errand->launcher.count && errand->argv.count;
}

int main(int argc, char **argv)
{
    struct errand errand;
    struct error err;

    if (!read_errand(argc, argv, &errand)) {
        fputs("This program is a part of jupyter-cuda, which starts it.\n", stderr);
        return 2;
    }

    struct relay relay = {loop_new(), path_name(errand.launcher.items[0]),
                          .gathering.stage = &relay.stage, .look = FIRST_LOOK};
    relay.input = (struct watch){.fd = STDIN_FILENO, .callback = pass_input, .context = &relay};
    loop_add(relay.loop, &relay.input);
    loop_catch_signals(relay.loop);
    if (!stage_open(&relay.stage, &errand, &err) || !launch(&relay, &errand, &err))
        send_failure(err.message, true);
    stage_close(&relay.stage);
    buf_release(&relay.words);
    loop_free(relay.loop);
    return EXIT_SUCCESS;
}
