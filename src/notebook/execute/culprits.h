/* Old definitions that no longer build, in a source whose cell does not name them. */
#ifndef NOTEBOOK_EXECUTE_CULPRITS_H
#define NOTEBOOK_EXECUTE_CULPRITS_H

#include "notebook/state/cell.h"
#include "source/compose/selection.h"

/* Blames those at which a failed build's tidy messages begin. Returns whether there were any. */
bool culprits_blame(const struct selection *selection, const char *messages, const char *own_cell);

/* Says which are left out. */
void culprits_note(struct cell *cell, const struct selection *selection);

#endif
