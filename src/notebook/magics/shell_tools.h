/* NVIDIA's tools as old notebooks call them: by a full path, or where they are not installed. */
#ifndef NOTEBOOK_MAGICS_SHELL_TOOLS_H
#define NOTEBOOK_MAGICS_SHELL_TOOLS_H

#include "notebook/state/cell.h"

/* The line with plain `nvcc` for any path to it that does not name another toolkit; to be freed. */
char *shell_tools_with_our_nvcc(struct cell *cell, const char *line);

/* For each tool that the script calls and the shell cannot find, notes what to do instead. */
void shell_tools_explain_missing(struct cell *cell, const char *script);

#endif
