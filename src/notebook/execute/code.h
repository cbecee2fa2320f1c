/* A cell's code, whichever it is: a program, a snippet, or definitions to remember. */
#ifndef NOTEBOOK_EXECUTE_CODE_H
#define NOTEBOOK_EXECUTE_CODE_H

#include "notebook/execute/composed.h"

/* Builds it, and runs it or remembers it. A cell that fails changes nothing. */
bool code_run(struct cell_build *build, struct cursor code);

bool code_has_main(const struct cell_build *build, const char *code);

/* Two steps of that: showing what came of a build, and keeping a cell's definitions. */
bool code_report(const struct composed *composed);
void code_remember(const struct composed *composed);

#endif
