/* What nvprof does in the notebook's shell. It runs in a process of its own. */
#ifndef NOTEBOOK_SHIMS_NVPROF_H
#define NOTEBOOK_SHIMS_NVPROF_H

#include "notebook/state/state.h"

/* Returns the exit status. */
int nvprof_shim(struct notebook *notebook, const struct strv *words);

#endif
