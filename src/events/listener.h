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
/* While paused, events wait in the socket, and in the end block their senders. */
void listener_pause(struct listener *listener, bool paused);
void listener_close(struct listener *listener);

#endif
