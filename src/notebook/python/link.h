/*
 * The socket on which the guest sends cells and requests in the middle of a cell of its own. Each
 * line is a message of Jupyter's, cut down to "msg_type", "content" and "metadata".
 */
#ifndef NOTEBOOK_PYTHON_LINK_H
#define NOTEBOOK_PYTHON_LINK_H

#include "notebook/state/state.h"

struct link;

struct link *link_open(struct loop *loop, const char *path, struct error *err);
/* Accepts NULL. */
void link_close(struct link *link);

/* The guest's process, once it has connected; else 0. */
pid_t link_process(const struct link *link);

/* Serves one request, if one is waiting. `outer` is the output of the guest's cell, or NULL. */
bool link_serve(struct link *link, struct notebook *notebook, const struct output *outer);

#endif
