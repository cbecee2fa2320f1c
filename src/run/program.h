/*
 * A process with the user's code in it, and the runs that it does: streams, stdin, events, timeout
 * and interrupt. Runners are made of these.
 */
#ifndef RUN_PROGRAM_H
#define RUN_PROGRAM_H

#include "base/loop.h"
#include "events/ending.h"
#include "run/plan.h"

enum program_kind {
    PROGRAM_RUNS_ONCE,
    PROGRAM_HOSTS_RUNS, /* it may end a run with an "exited" event, and live on */
};

struct program;

/* Starts the plan's command. What it writes or sends waits for a run. NULL on failure. */
struct program *program_start(struct loop *loop, const struct run_plan *plan,
                              enum program_kind kind, struct error *err);
/*
 * Sees one run to its end, with the plan's output and limits. Unless the process has ended the run
 * itself, it is gone afterwards.
 */
void program_supervise(struct program *program, const struct run_plan *plan, struct ending *ending);
/*
 * If the next run has to stop, it is first asked to, and is given some seconds for it. Processes
 * that the program starts after this call are then killed.
 */
void program_set_stopper(struct program *program, void (*ask_to_stop)(void *context),
                         void *context);

/* As job_replace_input(). */
void program_replace_input(struct program *program, int pipe);

bool program_is_gone(const struct program *program);

/* Kills what is left of it, without waiting. Accepts NULL. */
void program_free(struct program *program);

#endif
