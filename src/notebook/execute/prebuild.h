/*
 * During Run All, builds the programs that wait in the queue on the spare cores. Each is built into
 * the cache by a process of its own, so if a file or setting changes meanwhile it is merely a miss.
 */
#ifndef NOTEBOOK_EXECUTE_PREBUILD_H
#define NOTEBOOK_EXECUTE_PREBUILD_H

#include "base/hash.h"
#include "frontend/language.h"
#include "process/tool.h"

struct notebook;

struct prebuild {
    struct hash code;
    struct tool tool; /* never started for a cell that is no program */
};

/* A zeroed value is valid. */
struct prebuilds {
    const struct execution *execution; /* of the cell that is running */
    struct prebuild **builds;
    size_t count;
    struct watch look;
    struct tool driver_keeper;
};

/* Call them around each cell. The first waits if that very cell is being built. */
void prebuild_begin_cell(struct notebook *notebook, const struct execution *execution);
void prebuild_end_cell(struct notebook *notebook, bool run_goes_on);

void prebuild_release(struct notebook *notebook);

#endif
