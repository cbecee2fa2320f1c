/* What %who and %live show of a live notebook. */
#ifndef NOTEBOOK_LIVE_LISTING_H
#define NOTEBOOK_LIVE_LISTING_H

#include "notebook/state/cell.h"

/* A row of %who: what it is, its title, and its cell and line. */
#define LISTING_ROW "%-16s %-40s %s:%d\n"

/* Appends one for each variable. */
void listing_add_variables(struct cell *cell, struct buf *table);

/* Appends where the process runs, and what it holds. */
void listing_add_state(struct cell *cell, struct buf *text);

#endif
