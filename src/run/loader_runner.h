/*
 * Runs a program that was linked as a shared object, inside runtime/loader. That process can set up
 * the GPU while the program is being built, and take it down after the cell has ended.
 */
#ifndef RUN_LOADER_RUNNER_H
#define RUN_LOADER_RUNNER_H

#include "base/loop.h"
#include "run/runner.h"

/* `loader` is that program's path. A plan that is run must have the command that was warmed. */
struct runner *loader_runner_new(struct loop *loop, const char *loader, bool wants_context);

#endif
