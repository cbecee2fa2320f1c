/* What %who and %live show of a live notebook. */
#ifndef NOTEBOOK_LIVE_LISTING_H
#define NOTEBOOK_LIVE_LISTING_H

#include "notebook/state/cell.h"

/* Appends a row for each variable, in the columns of %who. */
void listing_add_variables(struct cell *cell, struct buf *table);

/* Appends where the process runs, and what it holds. */
void listing_add_state(struct cell *cell, struct buf *text);

#endif
