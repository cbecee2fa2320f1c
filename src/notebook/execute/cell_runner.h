/* How a cell's program is started: by itself, or by the loader, which may start before it. */
#ifndef NOTEBOOK_EXECUTE_CELL_RUNNER_H
#define NOTEBOOK_EXECUTE_CELL_RUNNER_H

#include "run/program.h"

struct cell_build;

/* A zeroed value is valid. */
struct launching {
    struct strv argv;
    struct strv env;
    char *launcher;
    struct program *started; /* a loader that is setting up the GPU */
};

/* Whether nothing that the options ask for needs an executable. */
bool launching_may_load(const struct cell_build *build);

/* Starts the loader while the program is being compiled, unless it has started. */
void launching_start_early(struct cell_build *build);

/* Fills in how the program that was built is run. Fails the cell if it cannot be. */
bool launching_describe(struct cell_build *build, struct program_spec *spec);
/* Runs it so, in the loader that has started if it is of use. */
void launching_run(struct cell_build *build, const struct program_spec *spec,
                   struct ending *ending);

void launching_release(struct launching *launching);

#endif
