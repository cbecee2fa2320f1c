/*
 * The events of one run. Its size is bounded, and yet no failure goes unnoticed: each kind that can
 * fail a cell has a quota of its own, processes that reported the same count as one, and a failure
 * beyond the quota is counted.
 */
#ifndef EVENTS_LOG_H
#define EVENTS_LOG_H

#include "events/event.h"

enum { EVENT_LOG_BYTES_OF_A_KIND = 4 << 20 };

struct event_log_quota {
    size_t count, bytes;
};

/* A zeroed log is empty. */
struct event_log {
    /* In order; NULL while there is none. A repeated one has "count" and "last_order". */
    json_t *events;
    size_t unkept_failures;
    json_t *last_unkept_failure;

    /* The rest is private. The last two quotas are for probes, and for what cannot fail a cell. */
    struct event_log_quota quotas[JC_EVENT_UNKNOWN + 2];
    size_t calls_since_merge;
    long long merged_processes;
    json_t *ended; /* at the last merge: from each pid that had ended to how many calls it had */
};

/* Keeps a reference. A repeat is applied to the event that it counts. */
void event_log_add(struct event_log *log, json_t *event);
/* Adds each line of the file that is an event. On failure errno says why. */
bool event_log_read_file(struct event_log *log, const char *path);

/* A new array of those of that kind. */
json_t *event_log_find(const struct event_log *log, enum jc_event_kind kind);
bool event_log_has(const struct event_log *log, enum jc_event_kind kind);

void event_log_release(struct event_log *log);

#endif
