/* What --check adds on a GPU: an unseen, bounded run on the CPU device, whose checks see more. */
#ifndef NOTEBOOK_MODES_SECOND_OPINION_H
#define NOTEBOOK_MODES_SECOND_OPINION_H

#include "notebook/execute/cell_run.h"

/*
 * Adds its findings to the run's ending, which an interrupt changes. Returns false, after a note of
 * what could not be checked, unless the program ran to its end there.
 */
bool second_opinion_add(struct cell_run *run);

#endif
