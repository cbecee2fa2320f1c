/* Another Jupyter kernel, of which we are the one client. */
#ifndef FRONTEND_PEER_H
#define FRONTEND_PEER_H

#include "base/error.h"
#include "base/json.h"
#include "base/loop.h"

/*
 * Gets output and prompts as they come, and then the reply to the latest request. `content` is
 * borrowed. Called from the loop, so it must not wait.
 */
typedef void peer_handler(void *context, const char *type, json_t *content);

/* An implementation puts this first in a struct of its own. */
struct peer {
    /* Takes over `content`. An input_reply is no request. */
    void (*send)(struct peer *peer, const char *type, json_t *content);
    void (*close)(struct peer *peer);
    bool is_ready; /* from then on, no output is missed */
};

/* Writes that file for a kernel that is yet to start. Its folder must be private. */
typedef struct peer *peer_opener(struct loop *loop, const char *connection_file,
                                 peer_handler *handler, void *context, struct error *err);

#endif
