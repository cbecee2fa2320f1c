/* Keeps events. Leaves their meaning to the reports. */
#include "events/log.h"

#include "base/hash.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OF_A_KIND = 4096, MOST_OTHER_BYTES = 16 << 20, CALLS_WORTH_MERGING = 128 };
/* A check of one error often asks for its code, its name and its text. */
enum { LOOKS_PER_FAILURE = 4 };
/* Each kind that bears on the verdict has a quota of its own, and these two follow. */
enum { QUOTA_PROBES = JC_EVENT_UNKNOWN, QUOTA_OTHERS };

static size_t quota_of(const json_t *event)
{
    enum jc_event_kind kind = event_kind(event);

    switch (kind) {
    case JC_EVENT_FAILURE:
        return json_get_bool(event, "probe", false) ? QUOTA_PROBES : (size_t)kind;
    case JC_EVENT_LOOKED:
    case JC_EVENT_CHECK:
    case JC_EVENT_CRASH:
    case JC_EVENT_UNSUPPORTED:
    case JC_EVENT_GAVE_UP:
    case JC_EVENT_BUILD_FAILED:
    case JC_EVENT_UNREPORTED:
    case JC_EVENT_WARNING:
    case JC_EVENT_LIBRARY_FAILURE:
    case JC_EVENT_RESULT:
    case JC_EVENT_MATCH:
    case JC_EVENT_MISMATCH:
    case JC_EVENT_BENCH:
    case JC_EVENT_RANK_ENDED:
    case JC_EVENT_LAUNCHER_FAILED:
        return kind;
    default:
        return QUOTA_OTHERS;
    }
}

/* Whether the cell might succeed, or fail for another reason, if such an event went unnoticed. */
static bool must_be_noticed(size_t quota)
{
    return quota == JC_EVENT_FAILURE || quota == JC_EVENT_LOOKED || quota == JC_EVENT_CHECK ||
           quota == JC_EVENT_UNSUPPORTED || quota == JC_EVENT_GAVE_UP ||
           quota == JC_EVENT_BUILD_FAILED;
}

static size_t size_of(const json_t *event)
{
    return json_dumpb(event, NULL, 0, JSON_COMPACT);
}

static bool is_about_a_call(const json_t *event)
{
    return event_is(event, JC_EVENT_FAILURE) || event_is(event, JC_EVENT_LOOKED);
}

static size_t call_count(const struct event_log *log)
{
    return log->quotas[JC_EVENT_FAILURE].count + log->quotas[JC_EVENT_LOOKED].count +
           log->quotas[QUOTA_PROBES].count;
}

/*
 * A process that still runs may yet look at its failures, and one that has just ended may have a
 * look waiting in the socket. So it must have ended before the last merge, and been silent since.
 */
static bool has_said_all(const struct event_log *log, const char *pid, size_t calls, json_t *ended)
{
    long long number = strtoll(pid, NULL, 10);

    if (number <= 0 || number > INT_MAX || json_get_integer(log->ended, pid, 0) == (long long)calls)
        return true;
    if (kill((pid_t)number, 0) != 0 && errno == ESRCH)
        json_object_set_new(ended, pid, json_integer((json_int_t)calls));
    return false;
}

/* From each pid to the array of that process's failures and looks. */
static json_t *calls_by_process(const json_t *events)
{
    json_t *processes = json_object();

    for (size_t i = 0; i < json_array_size(events); i++) {
        json_t *event = json_array_get(events, i);
        struct event_process pid = event_process(event);

        /* Whether another machine's process has ended cannot be told from here. */
        if (!is_about_a_call(event) || json_object_get(event, "rank"))
            continue;
        if (!json_object_get(processes, pid.text))
            json_object_set_new(processes, pid.text, json_array());
        json_array_append(json_object_get(processes, pid.text), event);
    }
    return processes;
}

/* The same for two processes that would get the same verdict. */
static struct hash history_of(const json_t *calls)
{
    json_t *copy = json_deep_copy(calls);

    for (size_t i = 0; i < json_array_size(copy); i++) {
        json_object_del(json_array_get(copy, i), "pid");
        json_object_del(json_array_get(copy, i), "count");
    }

    char *text = json_dumps(copy, JSON_COMPACT);
    struct hash hash = hash_of(text, strlen(text));
    free(text);
    json_decref(copy);
    return hash;
}

/* Leaves each of `calls` an empty object. */
static void merge_into(json_t *twins, json_t *calls)
{
    for (size_t i = 0; i < json_array_size(calls); i++) {
        json_t *twin = json_array_get(twins, i), *call = json_array_get(calls, i);

        json_object_set_new(
            twin, "count",
            json_integer(json_get_count(twin, "count") + json_get_count(call, "count")));
        json_object_clear(call);
    }
}

/* The system may give the pid to another process, whose looks are not for these failures. */
static void renumber(struct event_log *log, json_t *calls)
{
    log->merged_processes++;
    for (size_t i = 0; i < json_array_size(calls); i++)
        json_object_set_new(json_array_get(calls, i), "pid", json_integer(-log->merged_processes));
}

static void keep(struct event_log *log, json_t *event, size_t quota, size_t size)
{
    if (!log->events)
        log->events = json_array();
    json_array_append(log->events, event);
    log->quotas[quota].count++;
    log->quotas[quota].bytes += size;
}

static void sweep_out_merged(struct event_log *log)
{
    json_t *before = log->events;

    log->events = NULL;
    memset(log->quotas, 0, sizeof log->quotas);
    for (size_t i = 0; i < json_array_size(before); i++) {
        json_t *event = json_array_get(before, i);

        if (json_object_size(event))
            keep(log, event, quota_of(event), size_of(event));
    }
    json_decref(before);
}

/* A loop in a shell runs one program thousands of times.  */
static void merge_like_processes(struct event_log *log)
{
    json_t *processes = calls_by_process(log->events), *histories = json_object(),
           *ended = json_object(), *calls;
    const char *pid;

    json_object_foreach(processes, pid, calls) {
        if (!has_said_all(log, pid, json_array_size(calls), ended))
            continue;

        struct hash history = history_of(calls);
        json_t *twins = json_object_get(histories, history.hex);
        if (twins) {
            merge_into(twins, calls);
        } else {
            renumber(log, calls);
            json_object_set(histories, history.hex, calls);
        }
    }
    json_decref(log->ended);
    log->ended = ended;
    json_decref(histories);
    json_decref(processes);
    sweep_out_merged(log);
    log->calls_since_merge = 0;
}

static void count_repeat(struct event_log *log, const json_t *repeat)
{
    for (size_t i = json_array_size(log->events); i-- > 0;) {
        json_t *event = json_array_get(log->events, i);

        if (event_agrees_on(event, repeat, "site") && event_has_same_sender(event, repeat) &&
            is_about_a_call(event)) {
            json_object_set_new(event, "count", json_integer(json_get_count(repeat, "count")));
            json_object_set_new(event, "last_order",
                                json_integer(json_get_integer(repeat, "order", 0)));
            return;
        }
    }
}

static bool fits(const struct event_log *log, size_t quota, size_t size)
{
    size_t factor = quota == JC_EVENT_LOOKED ? LOOKS_PER_FAILURE : 1;
    size_t most_bytes =
        quota == QUOTA_OTHERS ? MOST_OTHER_BYTES : factor * EVENT_LOG_BYTES_OF_A_KIND;

    return log->quotas[quota].count < factor * MOST_OF_A_KIND &&
           log->quotas[quota].bytes + size <= most_bytes;
}

static void add_unmerged(struct event_log *log, json_t *event)
{
    size_t quota = quota_of(event), size = size_of(event);

    if (event_is(event, JC_EVENT_REPEAT)) {
        count_repeat(log, event);
    } else if (fits(log, quota, size)) {
        keep(log, event, quota, size);
    } else if (must_be_noticed(quota) && (quota != JC_EVENT_LOOKED || !log->last_unkept_failure)) {
        log->unkept_failures += quota != JC_EVENT_LOOKED;
        json_decref(log->last_unkept_failure);
        log->last_unkept_failure =
            json_pack("{sO?sO?sO?}", "event", json_object_get(event, "event"), "call",
                      json_object_get(event, "call"), "name", json_object_get(event, "name"));
    }
}

void event_log_add(struct event_log *log, json_t *event)
{
    add_unmerged(log, event);
    if (is_about_a_call(event) &&
        ++log->calls_since_merge >= CALLS_WORTH_MERGING + call_count(log) / 8)
        merge_like_processes(log);
}

bool event_log_read_file(struct event_log *log, const char *path)
{
    FILE *file = fopen(path, "re");
    char *line = NULL;
    size_t size = 0;

    if (!file)
        return false;
    for (ssize_t length; (length = getline(&line, &size, file)) > 0;) {
        json_t *event = event_parse(line, (size_t)length);

        /* That a process has ended says nothing here about the lines still to come. */
        if (event)
            add_unmerged(log, event);
        json_decref(event);
    }
    free(line);
    fclose(file);
    return true;
}

json_t *event_log_find(const struct event_log *log, enum jc_event_kind kind)
{
    json_t *found = json_array();

    for (size_t i = 0; i < json_array_size(log->events); i++)
        if (event_is(json_array_get(log->events, i), kind))
            json_array_append(found, json_array_get(log->events, i));
    return found;
}

bool event_log_has(const struct event_log *log, enum jc_event_kind kind)
{
    json_t *found = event_log_find(log, kind);
    bool any = json_array_size(found) > 0;

    json_decref(found);
    return any;
}

void event_log_release(struct event_log *log)
{
    json_decref(log->events);
    json_decref(log->last_unkept_failure);
    json_decref(log->ended);
    *log = (struct event_log){0};
}
