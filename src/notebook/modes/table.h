/* The one list of modes. */
#ifndef NOTEBOOK_MODES_TABLE_H
#define NOTEBOOK_MODES_TABLE_H

#include "notebook/execute/mode.h"

/* It ends with NULL. */
extern const struct mode *const mode_table[];

#endif
