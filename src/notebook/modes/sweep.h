/* --sweep: the cell with each value of some macros, timed. */
#ifndef NOTEBOOK_MODES_SWEEP_H
#define NOTEBOOK_MODES_SWEEP_H

#include "notebook/execute/mode.h"

extern const struct mode sweep_mode;

#endif
