/* Listens for the events of a running program, one a line, on a Unix socket. */
#ifndef EVENTS_LISTENER_H
#define EVENTS_LISTENER_H

#include "base/error.h"
#include "base/loop.h"

#include <stddef.h>

/* The line has no line end, and may be no event. A sender that waits goes on when this returns. */
typedef void listener_handler(void *context, const char *line, size_t length);

struct listener;

struct listener *listener_open(struct loop *loop, const char *path, listener_handler *handler,
                               void *context, struct error *err);
/* Handles whatever has been sent so far. */
void listener_drain(struct listener *listener);
/* While paused, events wait in the socket, and in the end block their senders. */
void listener_pause(struct listener *listener, bool paused);
void listener_close(struct listener *listener);

#endif
