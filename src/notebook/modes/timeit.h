/* --timeit: runs the program again and again, and shows each kernel's time. */
#ifndef NOTEBOOK_MODES_TIMEIT_H
#define NOTEBOOK_MODES_TIMEIT_H

#include "notebook/execute/mode.h"

extern const struct mode timeit_mode;

#endif
