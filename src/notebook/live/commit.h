/* Makes the variables of a cell that has succeeded the notebook's. */
#ifndef NOTEBOOK_LIVE_COMMIT_H
#define NOTEBOOK_LIVE_COMMIT_H

#include "notebook/execute/composed.h"
#include "notebook/state/live.h"
#include "source/cxx/stores.h"

/* One cell on its way through the live process. */
struct live_run {
    struct composed composed;
    struct live_module module;
    const struct live_step *replayed; /* or NULL */
    long first_number, origin;
    struct stores stores; /* what its statements do with the variables that it uses */
    json_t *news;         /* NULL unless the process has run it */
    bool has_restarted;
};

/* Before the cell's definitions are remembered. */
void commit_variables(struct live_run *run);

/* For a cell that has failed, or not come to its end: has later cells told why they miss them. */
void commit_nothing(struct live_run *run, const char *why);

#endif
