/* The plain runner: each run is a new process, from its start to its end. */
#ifndef RUN_PROCESS_RUNNER_H
#define RUN_PROCESS_RUNNER_H

#include "base/loop.h"
#include "run/runner.h"

struct runner *process_runner_new(struct loop *loop);

#endif
