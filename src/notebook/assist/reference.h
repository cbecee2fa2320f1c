/* What help knows of CUDA: the installed headers, read on first use, and our own notes. */
#ifndef NOTEBOOK_ASSIST_REFERENCE_H
#define NOTEBOOK_ASSIST_REFERENCE_H

#include "notebook/python/assist.h"
#include "notebook/state/state.h"

/* The headers' entries come before our own. */
const struct header_index *reference_of(struct notebook *notebook);

/* The type that `code` or the notebook gives a variable, to be freed; or NULL. */
char *reference_type_of(struct notebook *notebook, const char *code, const char *variable);

/* The definitions and statements of a cell that is being typed. */
struct items reference_items_of(const char *code);

/* Where the line of `at` begins, past its indent and any byte order mark, but not past `at`. */
const char *reference_line_at(const char *code, const char *at);

/* Whether the text at `at` in a cell is Python, and where that would start. */
enum python_share reference_python_at(const struct notebook *notebook, const char *code,
                                      const char *at, const char **start);

#endif
