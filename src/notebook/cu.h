/* A cell of CUDA code, from its options to its outcome. */
#ifndef NOTEBOOK_CU_H
#define NOTEBOOK_CU_H

#include "notebook/magics.h"

magic_function magic_cu;

/* Runs what follows a %%cu line: any line magics, then the code. */
bool cu_run(struct cell *cell, struct cursor body, struct options *options);

/* Builds and runs the code from the cursor on. `options` may be NULL. */
bool cu_run_code(struct cell *cell, struct cursor code, const struct options *options);

#endif
