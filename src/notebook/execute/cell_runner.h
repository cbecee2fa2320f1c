/* Chooses the runner for a cell's program. It is the build's, and is closed with it. */
#ifndef NOTEBOOK_EXECUTE_CELL_RUNNER_H
#define NOTEBOOK_EXECUTE_CELL_RUNNER_H

#include "notebook/execute/cell_build.h"

/* Whether the program may be linked for the loader. */
bool cell_runner_may_load(const struct cell_build *build);
/* While it is being compiled: starts a runner, if that would gain time. */
void cell_runner_warm(struct cell_build *build);
/* The runner for what the latest try has built. NULL if that has failed the cell. */
struct runner *cell_runner_open(struct cell_build *build);

/* The plan for a run with no mode, for the caller to release. */
struct run_plan cell_runner_plan(const struct cell_build *build, struct output *output);

#endif
