/* Makes the variables of a cell that has succeeded the notebook's. */
#ifndef NOTEBOOK_LIVE_COMMIT_H
#define NOTEBOOK_LIVE_COMMIT_H

#include "notebook/live/run.h"

/* Before the cell's definitions are remembered. */
void commit_variables(struct live_run *run);

/* For a cell that has failed, or not come to its end: has later cells told why they miss them. */
void commit_nothing(struct live_run *run, const char *why);

#endif
