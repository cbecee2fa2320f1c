/* A run while the client's debugger is on. */
#ifndef NOTEBOOK_MODES_DEBUG_H
#define NOTEBOOK_MODES_DEBUG_H

#include "notebook/execute/mode.h"

extern const struct mode debug_mode;
/* Says why a cell that was meant for the debugger runs without it. */
extern const struct mode undebugged_mode;

#endif
