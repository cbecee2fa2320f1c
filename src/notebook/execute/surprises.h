/* Notes on what one file would do and a notebook's user may not expect. */
#ifndef NOTEBOOK_EXECUTE_SURPRISES_H
#define NOTEBOOK_EXECUTE_SURPRISES_H

#include "notebook/execute/composed.h"

/* Before a run: values that are gone, variables made early, and names that mean two things. */
void surprises_note_run(const struct composed *composed);

/* After a sweep: what it leaves to later cells uses a name that only the sweep has given a value.
 */
void surprises_note_swept(const struct composed *composed);

/* Adds to a compile error why a name that the user has written is not declared. */
void surprises_explain_undeclared(const struct composed *composed);

#endif
