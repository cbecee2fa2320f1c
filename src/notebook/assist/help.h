/* What Shift-Tab, NAME? and %help show. */
#ifndef NOTEBOOK_ASSIST_HELP_H
#define NOTEBOOK_ASSIST_HELP_H

#include "notebook/state/cell.h"

/* For NAME? and %help NAME; an empty topic gives the overview. */
bool help_show(struct cell *cell, const char *topic);

/* As a language's `inspect`; the context is the notebook. */
bool help_inspect(void *context, const char *code, size_t cursor, struct buf *text);

#endif
