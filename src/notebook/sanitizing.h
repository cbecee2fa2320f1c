/* --check on a GPU: runs the program under NVIDIA's compute-sanitizer. */
#ifndef NOTEBOOK_SANITIZING_H
#define NOTEBOOK_SANITIZING_H

#include "notebook/building.h"
#include "run/program.h"
#include "run/replay.h"

/*
 * As program_run(), with the findings among the ending's events. The spec's output is the
 * replay's. Fails the cell if the tool cannot do its work.
 */
void sanitizing_run(struct building *building, const struct program_spec *spec,
                    struct replay *replay, struct ending *ending);

#endif
