/* The kernel's five sockets. Answers the heartbeat and greets iopub subscribers by itself. */
#ifndef JUPYTER_CHANNELS_H
#define JUPYTER_CHANNELS_H

#include "base/loop.h"
#include "jupyter/connection.h"
#include "jupyter/wire.h"

/* Takes over `message`, which is authentic. Called from the loop, so it must not wait. */
typedef void channels_handler(void *context, enum channel channel, struct message *message);

struct channels;

struct channels *channels_open(struct loop *loop, const struct connection *connection,
                               channels_handler *handler, void *context, struct error *err);
/* Gives what was sent a moment to leave. */
void channels_close(struct channels *channels);

/* Both take over `content`. Sends to the client that sent `request`. */
void channels_send(struct channels *channels, enum channel channel, const struct message *request,
                   const char *type, json_t *content);
/* Sends on iopub, and returns the size on the wire. `parent` may be NULL. */
size_t channels_publish(struct channels *channels, const struct message *parent, const char *type,
                        json_t *content);

/* Whether much of what was sent is still waiting here for a client to read it. */
bool channels_are_backed_up(const struct channels *channels);

/* Hands the handler whatever has already arrived on one channel. */
void channels_receive(struct channels *channels, enum channel channel);

/* Appends the next message of any ZeroMQ socket, if one has arrived. */
bool channels_receive_frames(void *handle, struct frames *frames);

bool channels_support_curve(void);

#endif
