/* Listens for the events of a running program: JSON objects, one a line, on a Unix socket. */
#ifndef RUN_EVENTS_H
#define RUN_EVENTS_H

#include "base/error.h"
#include "base/json.h"
#include "base/loop.h"

/* `event` is borrowed. If it asked to wait, the program goes on when this returns. */
typedef void events_handler(void *context, json_t *event);

struct events;

struct events *events_listen(struct loop *loop, const char *path, events_handler *handler,
                             void *context, struct error *err);
/* Handles whatever has been sent so far. */
void events_drain(struct events *events);
void events_free(struct events *events);

/* For a helper of ours under a notebook. Takes over `event`; returns once it has been handled. */
bool events_send(json_t *event, struct error *err);

#endif
