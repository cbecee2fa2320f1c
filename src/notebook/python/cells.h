/* Runs a cell's Python in the guest, with the notebook's folder and environment. */
#ifndef NOTEBOOK_PYTHON_CELLS_H
#define NOTEBOOK_PYTHON_CELLS_H

#include "notebook/state/cell.h"
#include "source/cell/steps.h"

/* Starts the guest if need be. Returns whether the cell goes on. */
bool python_cell_run(struct cell *cell, struct cursor code);

/* The line with Python's values for $name and {expression}, if the guest is running. To be freed.
 */
char *python_cell_expand(struct cell *cell, const char *line);

#endif
