/* The magics that explain the others. */
#ifndef NOTEBOOK_MAGICS_HELP_H
#define NOTEBOOK_MAGICS_HELP_H

#include "notebook/magics/magic.h"

magic_function magic_help, magic_lsmagic;

#endif
