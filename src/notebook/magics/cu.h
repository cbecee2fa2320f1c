/* A cell of CUDA code, from its options to its outcome. */
#ifndef NOTEBOOK_MAGICS_CU_H
#define NOTEBOOK_MAGICS_CU_H

#include "notebook/magics/magic.h"

magic_function magic_cu;

/* Runs what follows a %%cu line: any line magics, then the code. */
bool cu_run(struct cell *cell, struct cursor body, struct options *options);

/* Applies --expect-error to how the cell has gone; `ok` is whether it went well. */
bool cu_settle_expectation(struct cell *cell, struct options *options, bool ok);

#endif
