/* Something that works beside a run, and may hold its program still: the debugger. */
#ifndef RUN_COMPANION_H
#define RUN_COMPANION_H

#include "events/log.h"

/* A run as its companion sees it. */
struct accompanied_run {
    struct event_log *log;
    /* Takes in the output and the events that the program has sent so far. */
    void (*catch_up)(void *context);
    void *context;
};

/* An implementation puts this first in a struct of its own. Both functions may wait on the loop. */
struct companion {
    /* Between the loop's steps. Returns the seconds until it is due if nothing happens, or -1. */
    double (*serve)(struct companion *companion, const struct accompanied_run *run);
    /* When the run has ended or is about to be stopped. */
    void (*leave)(struct companion *companion);
    bool holds_program;   /* so its time does not count */
    bool has_lost_device; /* the run must end, and a process that hosts runs must start anew */
};

#endif
