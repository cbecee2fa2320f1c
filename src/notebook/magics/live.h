/* %live and %replay. */
#ifndef NOTEBOOK_MAGICS_LIVE_H
#define NOTEBOOK_MAGICS_LIVE_H

#include "notebook/magics/magic.h"

magic_function magic_live, magic_replay;

#endif
