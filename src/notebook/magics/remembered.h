/* The magics that show, drop and save what a notebook remembers. */
#ifndef NOTEBOOK_MAGICS_REMEMBERED_H
#define NOTEBOOK_MAGICS_REMEMBERED_H

#include "notebook/magics/magic.h"

magic_function magic_who, magic_forget, magic_reset, magic_export;

#endif
