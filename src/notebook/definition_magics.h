/* The magics that show, drop and save what a notebook remembers. */
#ifndef NOTEBOOK_DEFINITION_MAGICS_H
#define NOTEBOOK_DEFINITION_MAGICS_H

#include "notebook/magics.h"

magic_function magic_who, magic_forget, magic_reset, magic_export;

#endif
