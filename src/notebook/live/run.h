/* One cell on its way through the live process, and the running of what it has built. */
#ifndef NOTEBOOK_LIVE_RUN_H
#define NOTEBOOK_LIVE_RUN_H

#include "notebook/execute/composed.h"
#include "notebook/state/live.h"
#include "source/cxx/stores.h"

struct live_run {
    struct composed composed;
    struct live_module module;
    const struct live_step *replayed; /* or NULL */
    bool is_repeat; /* of that step, which goes on from what the run before left */
    long first_number, origin;
    struct stores stores; /* what its statements do with the variables that it uses */
    json_t *news;         /* NULL unless the process has run it */
    bool has_restarted;
};

struct cell *run_cell(const struct live_run *run);

enum run_result { RUN_DONE, RUN_FAILED, RUN_REFUSED };

/* A refusal to load the module does not fail the cell by itself; the second function does that. */
enum run_result run_module(struct live_run *run);
void run_report_refusal(struct live_run *run);

#endif
