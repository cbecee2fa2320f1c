/* Speaks up where a cell may have been meant for the other language, or uses one of its names. */
#ifndef NOTEBOOK_PYTHON_MIX_UPS_H
#define NOTEBOOK_PYTHON_MIX_UPS_H

#include "notebook/state/cell.h"

/* For code with no magic above it that has run as CUDA, and means something else in Python. */
void mix_ups_note(struct cell *cell, const char *code);

/* Adds to the cell's compile error, for the names that it lacks and that Python has. */
void mix_ups_explain_undeclared(struct cell *cell, const char *code);

/* Appends advice on Python's NameError with that text. */
void mix_ups_explain_name_error(const struct notebook *notebook, const char *text, struct buf *out);

#endif
