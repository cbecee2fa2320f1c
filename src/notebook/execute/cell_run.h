/* Runs programs and commands under a cell, and shows how they ended. */
#ifndef NOTEBOOK_EXECUTE_CELL_RUN_H
#define NOTEBOOK_EXECUTE_CELL_RUN_H

#include "notebook/execute/cell_build.h"
#include "report/failure/verdict.h"
#include "report/layout/view.h"
#include "run/program.h"

/* Fills in the spec's output. Returns false if the cell has failed. The caller releases `ending`.
 */
bool running_judged(struct cell *cell, struct program_spec *spec, const struct verdict_rules *rules,
                    struct ending *ending);

/* Puts frames beside the stacks in the ending's events. */
void running_resolve(struct cell *cell, struct ending *ending);

/* Displays the view, and releases it. */
void running_show(struct cell *cell, struct view *view);

bool running_built_program(struct cell_build *build, bool is_snippet);

/* Says that the CPU device is in use, unless this notebook has been told. */
void running_announce_cpu_device(struct cell *cell, const char *reason);

#endif
