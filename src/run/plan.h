/* Everything about one run, wherever it takes place. */
#ifndef RUN_PLAN_H
#define RUN_PLAN_H

#include "base/strv.h"
#include "frontend/output.h"
#include "run/companion.h"

/* It owns its three lists, and borrows the rest. */
struct run_plan {
    struct strv prefix; /* the command of a tool that runs the program; mostly empty */
    struct strv argv;   /* what was built, or any command, and its arguments */
    struct strv env;    /* NAME=value entries to add or replace */
    const char *folder; /* a private one; the program itself runs in the current folder */
    struct output *output;
    bool terminal;  /* as in job_spec */
    double timeout; /* seconds, not counting waits for input; 0 for none */
    /* Optional: noted once the run has taken a few seconds. */
    const char *slow_note;
    /* Optional: once a callback on the loop sets it, the program is stopped, as if it had ended. */
    const bool *should_stop;
    struct companion *companion; /* optional */
    bool only_first_rank;        /* under a launcher, the others do nothing */
    bool is_relay; /* for launcher_runner.c: the command speaks for a launcher's ranks */
};

struct run_plan run_plan_copy(const struct run_plan *plan);
void run_plan_release(struct run_plan *plan);

#endif
