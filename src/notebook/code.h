/* A cell's code, whichever it is: a program, a snippet, or definitions to remember. */
#ifndef NOTEBOOK_CODE_H
#define NOTEBOOK_CODE_H

#include "notebook/building.h"

/* Builds it, and runs it or remembers it. A cell that fails changes nothing. */
bool code_run(struct building *building, struct cursor code);

#endif
