/* --check on a GPU: runs the program under NVIDIA's compute-sanitizer. */
#ifndef NOTEBOOK_MODES_CHECK_H
#define NOTEBOOK_MODES_CHECK_H

#include "notebook/execute/cell_build.h"
#include "run/program.h"
#include "run/replay.h"

/*
 * As program_run(), with the findings among the ending's events. The spec's output is the
 * replay's. Fails the cell if the tool cannot do its work.
 */
void sanitizing_run(struct cell_build *build, const struct program_spec *spec,
                    struct replay *replay, struct ending *ending);

#endif
