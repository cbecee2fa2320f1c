/*
 * Tells the kernel what happened: one JSON object a line, of a kind in event_kinds.h.
 * Nothing here allocates or changes any state, so any thread or signal handler may send.
 */
#ifndef JC_COMMON_EVENT_H
#define JC_COMMON_EVENT_H

#include "common/event_kinds.h"
#include "common/stack.h"

#include <stdbool.h>
#include <stddef.h>

/* An event that outgrows the buffer loses its last members, and stays valid JSON. */
struct jc_event {
    char text[16384];
    size_t length;
    char closers[8];
    int depth;
    int dropped_depth;
};

/* Starts {"event": kind, "pid": ..., "program": ...}. */
void jc_event_begin(struct jc_event *event, enum jc_event_kind kind);

/* Each adds a member; inside an array, `key` is NULL. A NULL string adds nothing. */
void jc_event_string(struct jc_event *event, const char *key, const char *value);
void jc_event_integer(struct jc_event *event, const char *key, long long value);
void jc_event_bool(struct jc_event *event, const char *key, bool value);
void jc_event_open_object(struct jc_event *event, const char *key);
void jc_event_open_array(struct jc_event *event, const char *key);
void jc_event_close(struct jc_event *event);
/* Adds members that are JSON already. */
void jc_event_members(struct jc_event *event, const char *members);

/*
 * Adds the member "stack". The kernel puts "frames" beside it: objects with "function", "file",
 * "line", and "own", which is true in the user's code. events/place.h reads them.
 */
void jc_event_stack(struct jc_event *event, const struct jc_stack *stack);

/* False if nobody listens; the caller should then use jc_event_say(). */
bool jc_event_send(struct jc_event *event);
/*
 * For what fails a cell; `ends_process` if the caller is about to exit for it. If it cannot be
 * sent, `words` go to stderr, and the kernel looks there.
 */
void jc_event_send_failure(struct jc_event *event, bool ends_process, const char *words);
/* Returns once the kernel has taken all earlier output and has dealt with the event. */
bool jc_event_send_and_wait(struct jc_event *event);

/* Writes one line to stderr, for a program that runs outside the notebook. */
void jc_event_say(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* One line under the cell, or on stderr: news, or a likely bug. `stack` may be NULL. */
void jc_event_note(const char *text, const struct jc_stack *stack);
void jc_event_warn(const char *text, const struct jc_stack *stack);

#endif
