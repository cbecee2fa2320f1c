/* What --check adds on a GPU: an unseen, bounded run on the CPU device, whose checks see more. */
#ifndef NOTEBOOK_MODES_SECOND_OPINION_H
#define NOTEBOOK_MODES_SECOND_OPINION_H

#include "notebook/execute/cell_run.h"

/*
 * Collects its findings. Returns false, after a note of what could not be checked, unless the
 * whole program was checked there. An interrupt changes the run's ending.
 */
bool second_opinion_seek(struct cell_run *run, struct event_log *findings);

/* Adds those that are news to the GPU's own log. */
void second_opinion_merge(const struct event_log *findings, struct event_log *into);

#endif
