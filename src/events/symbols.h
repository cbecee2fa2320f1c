/* Turns the code addresses in events into functions and lines, with binutils' addr2line. */
#ifndef EVENTS_SYMBOLS_H
#define EVENTS_SYMBOLS_H

#include "base/loop.h"
#include "events/place.h"

/* Puts "frames" beside every "stack" in the array of events. Gives up if interrupted. */
void symbols_resolve(struct loop *loop, json_t *events, place_annotator *annotate, void *context);

#endif
