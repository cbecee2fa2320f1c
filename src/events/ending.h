/* How a program's run ended, and what it said on the way. */
#ifndef EVENTS_ENDING_H
#define EVENTS_ENDING_H

#include "base/error.h"
#include "events/log.h"

struct ending {
    enum {
        ENDING_EXITED,
        ENDING_SIGNALLED,
        ENDING_INTERRUPTED,
        ENDING_TIMED_OUT,
        ENDING_FLOODED,
        ENDING_NOT_STARTED,
    } kind;
    int value;          /* the exit status, or the signal */
    struct error error; /* why it did not start, or was stopped for its output */
    double seconds;     /* not counting waits for input */
    double timeout;
    bool left_others_running; /* which were then killed */
    struct event_log log;     /* for the holder to release */
};

#endif
