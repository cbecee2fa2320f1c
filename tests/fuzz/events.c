/* Whatever a program writes to the event socket, from the socket to the words under the cell. */
#include "base/files.h"
#include "base/scratch.h"
#include "events/listener.h"
#include "fuzz.h"
#include "report/bench/bench.h"
#include "report/failure/job_verdict.h"
#include "report/profile/accesses.h"
#include "report/profile/counted_lines.h"
#include "report/profile/profile_table.h"
#include "report/profile/stalls.h"
#include "report/profile/timing.h"
#include "run/progress.h"

#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>

static struct scratch scratch;

static void remove_scratch(void)
{
    scratch_remove(&scratch);
}

static void collect(void *log, const char *line, size_t length)
{
    json_t *event = event_parse(line, length);

    if (event)
        event_log_add(log, event);
    json_decref(event);
}

static void pass_through_socket(const uint8_t *data, size_t size, struct event_log *log)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    struct loop *loop = loop_new();

    struct error err;

    snprintf(address.sun_path, sizeof address.sun_path, "%s/events", scratch.path);

    struct listener *events = listener_open(loop, address.sun_path, collect, log, &err);
    int sender = socket(AF_UNIX, SOCK_STREAM, 0);
    assert(events && connect(sender, (struct sockaddr *)&address, sizeof address) == 0);
    send(sender, data, size, MSG_DONTWAIT);
    listener_drain(events);
    file_close(&sender);
    listener_close(events);
    loop_free(loop);
}

static void judge(const struct ending *ending)
{
    struct outcome outcome = {0};
    struct remarks remarks = {0};

    job_verdict_reach(ending, &(struct verdict_rules){0}, &outcome, &remarks);
    remarks_release(&remarks);
    outcome_release(&outcome);
}

static void call_own(void *context, json_t *frame)
{
    (void)context;
    json_object_set_new(frame, "own", json_true());
}

static const char *read_two_lines(const void *context, const json_t *frame, struct buf *text)
{
    (void)context, (void)frame;
    buf_adds(text, "  one\n\ttwo");
    return NULL;
}

static void show_lines(const json_t *events, struct view *view)
{
    struct line_counts counts = line_counts_read(events, call_own, NULL);

    counted_lines_report(&counts, events, &(struct excerpt_reader){.read = read_two_lines}, view);
    stalls_report(events, NULL, "a GPU", &(struct excerpt_reader){.read = read_two_lines}, view);
    line_counts_release(&counts);
}

static void show_bench(const struct event_log *log)
{
    json_t *rows = event_log_find(log, JC_EVENT_BENCH), *history = json_object();
    struct view view = {0};

    bench_report(rows, history, &view);
    json_decref(view_finish(&view));
    json_decref(history);
    json_decref(rows);
}

static void show_profiles(const json_t *events)
{
    struct profile profile = profile_read(events);
    struct timing timing = {0};
    struct view view = {0};

    if (profile.row_count) {
        profile_table_of_counts(&profile, &view);
        accesses_report(events, &view);
        profile_table_with_times(&profile, "a GPU", 90, &view);
    }
    show_lines(events, &view);
    timing_add_run(&timing, &profile, 1);
    timing_report(&timing, "a GPU", &view);
    json_decref(view_finish(&view));
    timing_release(&timing);
    profile_release(&profile);
}

static void drop_update(struct output *output, json_t *data, const char *id, bool is_first)
{
    (void)output, (void)id, (void)is_first;
    json_decref(data);
}

static void check_status(struct output *output, const char *text)
{
    (void)output;
    assert(!text || !strpbrk(text, "\n\r\033"));
}

static void show_progress(const struct event_log *log)
{
    json_t *events = event_log_find(log, JC_EVENT_PROGRESS), *event;
    size_t i;

    json_array_foreach(events, i, event) {
        progress_show(&(struct progress){0}, &(struct output){.update = drop_update}, event);
        progress_show(&(struct progress){0}, &(struct output){.status = check_status}, event);
    }
    json_decref(events);
}

/* Changing bytes mostly breaks the JSON, so every other mutation swaps one value for an odd one. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    static const char *const odd_values[] = {"0",
                                             "-1",
                                             "1",
                                             "33",
                                             "2147483648",
                                             "9223372036854775807",
                                             "-9223372036854775808",
                                             "1e308",
                                             "null",
                                             "true",
                                             "\"\"",
                                             "\"%n<\\n\"",
                                             "[]",
                                             "[[]]",
                                             "{}"};
    const char *odd = odd_values[seed / 2 % COUNT_OF(odd_values)];
    size_t start = size ? seed / 2 / COUNT_OF(odd_values) % size : 0;

    while (start < size && !strchr(":[,", data[start++]))
        continue;

    json_error_t read;
    json_t *old = json_loadb((char *)data + start, size - start,
                             JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &read);
    size_t end = start + (size_t)read.position, length = strlen(odd);
    bool fits = old && end < size && data[end] != ':' && size + length <= most;

    json_decref(old);
    if (seed % 2 || !fits)
        return LLVMFuzzerMutate(data, size, most);
    memmove(data + start + length, data + end, size - end);
    memcpy(data + start, odd, length); /* NOLINT(bugprone-not-null-terminated-result) */
    return size - (end - start) + length;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error err;

    if (!scratch.path) {
        signal(SIGPIPE, SIG_IGN);
        assert(scratch_create(&scratch, &err));
        atexit(remove_scratch);
    }

    struct event_log log = {0};
    pass_through_socket(data, size, &log);
    judge(&(struct ending){.kind = ENDING_EXITED, .log = log});
    judge(&(struct ending){.kind = ENDING_SIGNALLED, .value = SIGSEGV, .log = log});
    show_profiles(log.events);
    show_bench(&log);
    show_progress(&log);
    event_log_release(&log);
    return 0;
}
