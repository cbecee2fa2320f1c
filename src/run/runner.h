/* A runner is where built code runs. Its process may start before a run, and outlast it. */
#ifndef RUN_RUNNER_H
#define RUN_RUNNER_H

#include "events/ending.h"
#include "run/plan.h"

/* An implementation puts this first in a struct of its own. Interrupts come through the loop. */
struct runner {
    /* Optional: gets ready for the plan, whose program may not have been built yet. */
    void (*warm)(struct runner *runner, const struct run_plan *plan);
    /* May be called again. A run that cannot start ends so too. The caller releases the log. */
    void (*run)(struct runner *runner, const struct run_plan *plan, struct ending *ending);
    /* Ends whatever it still has running, without waiting, and frees it. */
    void (*close)(struct runner *runner);
};

#endif
