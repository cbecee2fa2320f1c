/* --check: looks for bad accesses and races as thoroughly as the device can. */
#ifndef NOTEBOOK_MODES_CHECK_H
#define NOTEBOOK_MODES_CHECK_H

#include "notebook/execute/mode.h"

extern const struct mode check_mode;

#endif
