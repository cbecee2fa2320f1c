/* One event, as JSON. runtime/common/event_kinds.h has the kinds and their members. */
#ifndef EVENTS_EVENT_H
#define EVENTS_EVENT_H

#include "base/json.h"
#include "runtime/common/event_kinds.h"

enum { LONGEST_EVENT = 64 << 20 };

json_t *event_new(enum jc_event_kind kind);
/* A new one with the member "text". */
json_t *event_with_text(enum jc_event_kind kind, const char *text);
/* NULL if the bytes are not an event. Its kind may be unknown. */
json_t *event_parse(const char *line, size_t length);

enum jc_event_kind event_kind(const json_t *event);
bool event_is(const json_t *event, enum jc_event_kind kind);
/* Whether both have that member with the same value, or neither has it. */
bool event_agrees_on(const json_t *left, const json_t *right, const char *key);

/* Its "pid" as a key. */
struct event_process {
    char text[24];
};

struct event_process event_process(const json_t *event);
/* Whether one copy of the runtime, in one process, has sent both. */
bool event_has_same_sender(const json_t *left, const json_t *right);

#endif
