/* Builds what Python is about to call, and lists what it could. */
#ifndef NOTEBOOK_PYTHON_LIBRARY_H
#define NOTEBOOK_PYTHON_LIBRARY_H

#include "notebook/execute/cell_build.h"

/* Each sets the outcome's answer, or fails the cell. `file` is the text that load() has, or NULL.
 * docs/internals/python.md has the members of requests and answers. */
void library_list(struct cell_build *build, const char *file);
void library_build(struct cell_build *build, const char *file, const json_t *request);
/* Builds a program that makes the calls in the options' arguments, and runs it. */
void library_run_program(struct cell_build *build, const char *file, const json_t *request);

/* If the code includes PyTorch's headers, notes that it need not. */
void library_advise_on_torch(struct cell *cell, const char *code);

#endif
