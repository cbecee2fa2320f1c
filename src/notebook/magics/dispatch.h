/* The walk through a cell: its magics and shell lines, and then its code. */
#ifndef NOTEBOOK_MAGICS_DISPATCH_H
#define NOTEBOOK_MAGICS_DISPATCH_H

#include "notebook/magics/magic.h"

/* From the cursor on. `options` may be NULL. */
bool dispatch_steps(struct cell *cell, struct cursor cursor, struct options *options);

#endif
