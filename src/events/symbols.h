/* Turns the code addresses in events into functions and lines, with binutils' addr2line. */
#ifndef EVENTS_SYMBOLS_H
#define EVENTS_SYMBOLS_H

#include "base/json.h"
#include "base/loop.h"

/* Completes a frame that has "file" and "line": sets "own", and may add "source". */
typedef void symbols_annotator(void *context, json_t *frame);

/* Puts "frames" beside every "stack" in the array of events. Gives up if interrupted. */
void symbols_resolve(struct loop *loop, json_t *events, symbols_annotator *annotate, void *context);

#endif
