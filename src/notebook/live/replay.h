/* Rebuilds the variables that were lost, by running again the cells that made or changed them. */
#ifndef NOTEBOOK_LIVE_REPLAY_H
#define NOTEBOOK_LIVE_REPLAY_H

#include "notebook/state/cell.h"

/* What was kept is afterwards as it was before. */
bool replay_lost(struct cell *cell);

#endif
