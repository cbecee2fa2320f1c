/* Chooses the runner for a cell's program. It is the build's, and is closed with it. */
#ifndef NOTEBOOK_EXECUTE_CELL_RUNNER_H
#define NOTEBOOK_EXECUTE_CELL_RUNNER_H

#include "notebook/execute/cell_build.h"

/* From now on, a runner starts while the program is being compiled, if that would gain time. */
void cell_runner_warm_meanwhile(struct cell_build *build);
/* The runner for what the latest try has built. NULL if that has failed the cell. */
struct runner *cell_runner_open(struct cell_build *build);

/* The plan for a run with no mode, for the caller to release. */
struct run_plan cell_runner_plan(const struct cell_build *build, struct output *output);

#endif
