/* Tells the user's own code from libraries' in a backtrace, and finds its text. */
#ifndef NOTEBOOK_STATE_FRAMES_H
#define NOTEBOOK_STATE_FRAMES_H

#include "events/place.h"

/* Its context is the notebook. */
place_annotator frames_annotate;

#endif
