/* The last step of doctor: a small program, built and run as a cell would be. */
#ifndef CLI_TRIAL_H
#define CLI_TRIAL_H

#include "notebook/notebook.h"

/* Appends a line to the report, and after a failure its cause. Returns whether all went well. */
bool trial_run(struct notebook *notebook, struct buf *report);

#endif
