/* A runner that starts each program through srun, mpirun or the like. */
#ifndef RUN_LAUNCHER_RUNNER_H
#define RUN_LAUNCHER_RUNNER_H

#include "cache/workspace.h"
#include "run/runner.h"

/* Both are borrowed. The events of its runs have a "rank", and each rank's end is one of them. */
struct runner *launcher_runner_new(const struct workspace *workspace, const struct strv *launcher);

#endif
