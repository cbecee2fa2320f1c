/* Notes on what one file would do and a notebook's user may not expect. */
#ifndef NOTEBOOK_EXECUTE_SURPRISES_H
#define NOTEBOOK_EXECUTE_SURPRISES_H

#include "notebook/execute/composed.h"

/* Before a run: values that earlier runs stored and that are gone, and variables made early. */
void surprises_note_run(const struct composed *composed);

/* After a build: macros of the cell that do not reach the remembered code which spells them. */
void surprises_note_macros(const struct composed *composed);
void surprises_note_flags(const struct composed *composed);

/* Adds to a compile error why a name that the user has written is not declared. */
void surprises_explain_undeclared(const struct composed *composed);

#endif
