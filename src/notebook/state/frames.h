/* Tells the user's own code from libraries' in a backtrace, and finds its text. */
#ifndef NOTEBOOK_STATE_FRAMES_H
#define NOTEBOOK_STATE_FRAMES_H

#include "events/symbols.h"

/* Its context is the notebook. */
symbols_annotator frames_annotate;

#endif
