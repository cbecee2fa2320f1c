/* A cell's code, whichever it is: a program, a snippet, or definitions to remember. */
#ifndef NOTEBOOK_EXECUTE_CODE_H
#define NOTEBOOK_EXECUTE_CODE_H

#include "notebook/execute/cell_build.h"

/* Builds it, and runs it or remembers it. A cell that fails changes nothing. */
bool code_run(struct cell_build *build, struct cursor code);

#endif
