/* The last step of a cell: its code, as people have typed or pasted it. */
#ifndef NOTEBOOK_MAGICS_CODE_STEP_H
#define NOTEBOOK_MAGICS_CODE_STEP_H

#include "notebook/magics/magic.h"

/* Builds and runs the code from the cursor on. `options` may be NULL. */
bool code_step_run(struct cell *cell, struct cursor code, const struct options *options);
/* For the code below a line that failed. Tests count it as an answer that did not build. */
void code_step_skip(struct cell *cell, struct cursor rest, const struct options *options);
/* Fails the cell for a program that has all come onto that line. */
bool code_step_refuse_lost_line_breaks(struct cell *cell, int line);

#endif
