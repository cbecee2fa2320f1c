/* Listens for the events of a running program: JSON objects, one a line, on a Unix socket. */
#ifndef EVENTS_LISTENER_H
#define EVENTS_LISTENER_H

#include "base/error.h"
#include "base/json.h"
#include "base/loop.h"

/* `event` is borrowed. If it asked to wait, the program goes on when this returns. */
typedef void listener_handler(void *context, json_t *event);

struct listener;

struct listener *listener_open(struct loop *loop, const char *path, listener_handler *handler,
                               void *context, struct error *err);
/* Handles whatever has been sent so far. */
void listener_drain(struct listener *listener);
void listener_close(struct listener *listener);

/* For a helper of ours under a notebook. Takes over `event`; returns once it has been handled. */
bool event_send(json_t *event, struct error *err);

#endif
