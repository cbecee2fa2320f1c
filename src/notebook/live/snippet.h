/* Builds a cell without a main as a module, and runs it in the live process. */
#ifndef NOTEBOOK_LIVE_SNIPPET_H
#define NOTEBOOK_LIVE_SNIPPET_H

#include "notebook/execute/cell_build.h"
#include "notebook/state/live.h"

/* As code_run(), for any cell of code in a notebook that is live. */
bool snippet_run_live(struct cell_build *build, struct cursor code);

/* Runs the step's statements again, and makes those globals anew. It defines nothing. */
bool snippet_replay(struct cell_build *build, const struct live_step *step, bool is_repeat,
                    const struct set *remakes);

#endif
