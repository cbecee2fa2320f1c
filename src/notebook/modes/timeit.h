/* --timeit: runs the program again and again, and shows each kernel's time. */
#ifndef NOTEBOOK_MODES_TIMEIT_H
#define NOTEBOOK_MODES_TIMEIT_H

#include "notebook/execute/mode.h"
#include "notebook/state/cell.h"

extern const struct mode timeit_mode;

/* Whether to repeat once more, after `runs` repeats that took `spent` seconds. */
bool timeit_wants_another(const struct cell *cell, size_t runs, double spent);
/* If the cell has failed, notes that it was this repeat that did it. */
void timeit_explain_failure(struct cell *cell, size_t repeat);

#endif
