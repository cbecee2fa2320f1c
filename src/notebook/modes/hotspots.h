/* --hotspots: the cost of each source line of the kernels. */
#ifndef NOTEBOOK_MODES_HOTSPOTS_H
#define NOTEBOOK_MODES_HOTSPOTS_H

#include "notebook/execute/mode.h"

extern const struct mode hotspots_mode;

#endif
