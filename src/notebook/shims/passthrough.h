/* Lets a shim run another program as if it were that program. */
#ifndef NOTEBOOK_SHIMS_PASSTHROUGH_H
#define NOTEBOOK_SHIMS_PASSTHROUGH_H

#include "notebook/state/state.h"

/* Runs it on our own streams, and returns its status as a shell would. `env` may be NULL. */
int passthrough_run(struct notebook *notebook, const struct strv *argv, const struct strv *env);

#endif
