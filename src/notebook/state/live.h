/* A live notebook's process, and what is known of it. */
#ifndef NOTEBOOK_STATE_LIVE_H
#define NOTEBOOK_STATE_LIVE_H

#include "device/device.h"
#include "notebook/state/options.h"
#include "source/compose/items.h"
#include "source/live/variable.h"

/* A snippet that made or may have changed variables, kept for %replay. */
struct live_step {
    struct cell_name cell;
    char *code;
    int line;
    struct flags flags;
    struct strv arguments;
    long origin; /* tells the process which allocations were its */
    size_t repeats;
    json_t *made, *touched; /* arrays of variables' identities */
    json_t
        *values; /* from the title and type of each small number that it used, to its bytes then */
};

/* A zeroed value has no process. */
struct live {
    struct runner *runner;
    const struct device *device;
    int gpu_index;
    struct live_contents contents;
    long next_number, last_origin;
    size_t bytes_held, bytes_told_unreached;

    struct live_step *steps;
    size_t step_count;
    bool lacks_early_steps;

    struct set cells;  /* whose code is loaded, so that their names have to stay known */
    json_t *farewells; /* from the name of a variable that is gone to why, as a sentence */
};

/* Takes over the step, or counts it as a repeat of the last. */
void live_add_step(struct live *live, struct live_step *step);

/* Removes it, and keeps the reason for whoever names it later; `why` may be NULL. */
void live_drop_variable(struct live *live, struct variable *variable, const char *why);

/* Drops the variables of items that are no longer remembered. */
void live_drop_orphans(struct live *live, const struct items *remembered);

/* The process goes, and the variables stay, as lost ones. */
void live_close_process(struct live *live);

void live_release(struct live *live);

#endif
