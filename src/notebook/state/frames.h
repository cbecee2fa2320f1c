/* Tells the user's own code from libraries' in a backtrace, and finds its text. */
#ifndef NOTEBOOK_STATE_FRAMES_H
#define NOTEBOOK_STATE_FRAMES_H

#include "events/place.h"

/* Its context is the notebook. */
place_annotator frames_annotate;

struct notebook;

/* Appends the whole text that an annotated frame of the user's lies in. False if it is gone. */
bool frames_read_text(const struct notebook *notebook, const json_t *frame, struct buf *text);

#endif
