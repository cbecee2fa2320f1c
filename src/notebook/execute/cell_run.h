/* Runs what a cell has built, through its modes. */
#ifndef NOTEBOOK_EXECUTE_CELL_RUN_H
#define NOTEBOOK_EXECUTE_CELL_RUN_H

#include "notebook/execute/cell_build.h"

/* The run whose output is shown. */
struct cell_run {
    struct cell_build *build;
    const char *source; /* that was built; NULL if there were only files */
    struct runner *runner;
    struct run_plan plain; /* as it would be with no mode */
    struct run_plan plan;
    struct replay replay; /* the plans' output, which keeps what is typed for further runs */
    struct ending ending;
};

/* Keeps the latest try for %export, and runs it unless it was only to be compiled. */
bool cell_run_built(struct cell_build *build, const char *source, bool is_snippet);

/* Once in a notebook, says where code runs if that has a caveat. */
void cell_run_announce_device(const struct cell_build *build);

#endif
