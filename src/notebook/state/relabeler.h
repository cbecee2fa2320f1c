/*
 * Puts labels such as In[3] into a stream of output. A program prints its cell's name wherever it
 * prints __FILE__, and may do so a byte at a time, so the start of a name is held back.
 */
#ifndef NOTEBOOK_STATE_RELABELER_H
#define NOTEBOOK_STATE_RELABELER_H

#include "base/loop.h"
#include "frontend/output.h"
#include "notebook/state/labels.h"

/* Must not move between begin and end. */
struct relabeler {
    struct loop *loop;
    struct output *client;
    const struct labels *labels;
    char *script; /* the path of a file that is named after its cell, and shown as that; or NULL */
    struct buf held[STREAM_COUNT];
    struct watch timer;
};

void relabeler_begin(struct relabeler *relabeler, struct loop *loop, const struct labels *labels,
                     struct output *client);
void relabeler_write(struct relabeler *relabeler, enum stream stream, const char *bytes,
                     size_t length);
/* Passes on all that is held, before anything else is shown. */
void relabeler_flush(struct relabeler *relabeler);
void relabeler_end(struct relabeler *relabeler);

#endif
