/* Notes on what a cell's definitions do to the remembered ones, or leave undone. */
#ifndef NOTEBOOK_EXECUTE_DEFINING_H
#define NOTEBOOK_EXECUTE_DEFINING_H

#include "notebook/execute/composed.h"

/* After a cell has succeeded, and before it is remembered. */
void defining_note(const struct composed *composed);

#endif
