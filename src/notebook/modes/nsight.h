/* --profiler: runs the program under NVIDIA's ncu or nsys. */
#ifndef NOTEBOOK_MODES_NSIGHT_H
#define NOTEBOOK_MODES_NSIGHT_H

#include "notebook/execute/cell_run.h"
#include "notebook/execute/mode.h"

extern const struct mode nsight_mode;

/* Whether that takes the place of our own profile. */
bool nsight_takes_over(const struct cell_build *build);

#endif
