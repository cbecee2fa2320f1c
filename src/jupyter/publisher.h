/* The output of one execute request: batched, paced, bounded, valid UTF-8, in order with prompts.
 */
#ifndef JUPYTER_PUBLISHER_H
#define JUPYTER_PUBLISHER_H

#include "frontend/output.h"
#include "jupyter/channels.h"
#include "jupyter/flood.h"

struct publisher_spec {
    struct loop *loop;
    struct channels *channels;
    const struct message *request;
    struct flood_files *flood_files;
    int execution_count;
    bool silent;
    bool allow_stdin;
};

struct publisher;

struct publisher *publisher_new(const struct publisher_spec *spec);
struct output *publisher_output(struct publisher *publisher);

/* Takes an input_reply, unless no prompt is open. */
void publisher_take_input(struct publisher *publisher, const struct message *reply);

/* The plain text of the cell's result, or NULL. */
const char *publisher_result(const struct publisher *publisher);

/* Waits until everything has gone out; after an interrupt, sends it at once. */
void publisher_finish(struct publisher *publisher);
void publisher_free(struct publisher *publisher);

#endif
