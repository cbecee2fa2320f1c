/* The line magics that show and change a notebook's defaults. */
#ifndef NOTEBOOK_MAGICS_DEFAULTS_H
#define NOTEBOOK_MAGICS_DEFAULTS_H

#include "notebook/magics/magic.h"

magic_function magic_arch, magic_device, magic_launcher, magic_flags, magic_errors;

/* Checks the flags, and makes them the notebook's. */
bool defaults_set_flags(struct cell *cell, const struct strv *words);

#endif
