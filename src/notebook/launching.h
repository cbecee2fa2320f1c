/* How a cell's program is started: by itself, or by the launcher, which may start before it. */
#ifndef NOTEBOOK_LAUNCHING_H
#define NOTEBOOK_LAUNCHING_H

#include "run/program.h"

struct building;

/* A zeroed value is valid. */
struct launching {
    struct strv argv;
    struct strv env;
    char *launcher;
    struct program *started; /* a launcher that is setting up the GPU */
};

/* Whether nothing that the options ask for needs an executable. */
bool launching_may_load(const struct building *building);

/* Starts the launcher while the program is being compiled, unless it has started. */
void launching_start_early(struct building *building);

/* Fills in how the program that was built is run. Fails the cell if it cannot be. */
bool launching_describe(struct building *building, struct program_spec *spec);
/* Runs it so, in the launcher that has started if it is of use. */
void launching_run(struct building *building, const struct program_spec *spec,
                   struct ending *ending);

void launching_release(struct launching *launching);

#endif
