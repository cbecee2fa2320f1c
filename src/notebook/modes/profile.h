/* --profile and --timeit, on either device. */
#ifndef NOTEBOOK_MODES_PROFILE_H
#define NOTEBOOK_MODES_PROFILE_H

#include "notebook/execute/cell_build.h"
#include "run/program.h"
#include "run/replay.h"

/* Adds the variables that make a program send a profile. Returns false if the cell has failed. */
bool profiling_add_environment(struct cell *cell, const struct target *target, bool with_accesses,
                               struct strv *env);

/* Shows the profile in a run's resolved events, or says why there is none. */
void profiling_show(struct cell *cell, const struct target *target, json_t *events);

/* Shows one for each time that a shell command has called nvprof. */
void profiling_show_nvprof(struct cell *cell, const json_t *events);

/* Repeats a run that `replay` has recorded, and shows the times. May fail the cell. */
void profiling_time(struct cell_build *build, const struct program_spec *first,
                    struct replay *replay);

#endif
