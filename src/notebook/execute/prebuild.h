/*
 * During Run All, builds the programs that wait in the queue on the spare cores. Each is built into
 * the cache by a process of its own, so if a file or setting changes meanwhile it is merely a miss.
 */
#ifndef NOTEBOOK_EXECUTE_PREBUILD_H
#define NOTEBOOK_EXECUTE_PREBUILD_H

#include "frontend/language.h"
#include "notebook/state/state.h"

/* A kernel runs `jupyter-cuda PREBUILD_COMMAND FILE asked|none`, which calls prebuild_cell(). */
#define PREBUILD_COMMAND "build-queued-cell"

/* Call them around each cell. The first waits if that very cell is being built. */
void prebuild_begin_cell(struct notebook *notebook, const struct execution *execution);
void prebuild_end_cell(struct notebook *notebook, bool run_goes_on);
void prebuild_release(struct notebook *notebook);

/* Builds a program into the cache, and shows nothing. */
bool prebuild_cell(struct notebook *notebook, const char *cell_text, bool input_is_asked);

#endif
