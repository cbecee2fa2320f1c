/* Tab and Shift-Tab where a cell is Python, or may be. */
#ifndef NOTEBOOK_PYTHON_ASSIST_H
#define NOTEBOOK_PYTHON_ASSIST_H

#include "notebook/state/state.h"

enum python_share { PYTHON_NONE, PYTHON_PERHAPS, PYTHON_SURELY };

/* What unfinished code with no magic above it is taken for. */
enum python_share python_assist_guess(const struct notebook *notebook, const char *code);

/*
 * The Python starts at `start` in the cell. Adds to what was found if it is for the same place, and
 * else takes its place.
 */
void python_assist_complete(struct notebook *notebook, const char *cell, const char *start,
                            size_t cursor, struct completions *found);
bool python_assist_inspect(struct notebook *notebook, const char *cell, const char *start,
                           size_t cursor, struct buf *text);

#endif
