/* --profile: shows the kernels and copies that ran. */
#ifndef NOTEBOOK_MODES_PROFILE_H
#define NOTEBOOK_MODES_PROFILE_H

#include "notebook/execute/cell_run.h"
#include "notebook/execute/mode.h"

extern const struct mode profile_mode;

/* The steps of it that --timeit and the shell's nvprof take too. The first may fail the cell. */
bool profile_add_to_plan(const struct cell_build *build, enum profile_detail detail,
                         struct run_plan *plan);
/* It borrows from the events, whose names it demangles. */
struct profile profile_of_events(struct cell *cell, json_t *events);
void profile_explain_empty(struct cell *cell, const struct target *target,
                           const struct profile *profile);
/* Shows one for each time that a shell command has called nvprof. The events are resolved. */
void profile_show_nvprof(struct cell *cell, const struct event_log *log);

/* For a view that cannot show several ranks. */
void profile_note_first_rank(const struct cell_run *run, const char *what);

#endif
