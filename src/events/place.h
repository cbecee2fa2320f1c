/* Reads the places in an event, whose stacks have been resolved into frames, and words them. */
#ifndef EVENTS_PLACE_H
#define EVENTS_PLACE_H

#include "base/buf.h"
#include "base/json.h"

/* Completes a frame that has "file" and "line": sets "own", and may add "source". */
typedef void place_annotator(void *context, json_t *frame);

/* The innermost frame in the user's own code of an object that had a stack, or NULL. */
const json_t *place_of(const json_t *holder);

/* Appends "FILE:LINE", or "an unknown line" for NULL. A cell's FILE turns into In[N] when shown. */
void place_add(struct buf *out, const json_t *frame);

/* Appends "FILE:LINE: ", or nothing for NULL. */
void place_add_prefix(struct buf *out, const json_t *frame);

/* Appends the frame's source text as an indented line, if it is known. */
void place_add_source(struct buf *out, const json_t *frame);

/* Appends "thread (1,0,0) of block (2,0,0)" from the members "thread" and "block". */
void place_add_thread(struct buf *out, const json_t *holder);

bool place_equal(const json_t *left, const json_t *right);

#endif
