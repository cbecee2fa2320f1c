/* All that magics change for later cells: the settings, the environment and the current folder. */
#ifndef NOTEBOOK_STATE_CIRCUMSTANCES_H
#define NOTEBOOK_STATE_CIRCUMSTANCES_H

#include "notebook/state/state.h"

struct circumstances {
    struct settings settings;
    struct strv environment;
    int folder; /* a descriptor, or -1 */
};

/* Puts the notebook's into `own`, and goes back to those that it started with. */
bool circumstances_set_aside(struct notebook *notebook, struct circumstances *own,
                             struct error *err);
/* Undoes that, also after it has failed, and drops whatever has been set since. */
void circumstances_restore(struct notebook *notebook, struct circumstances *own);

#endif
