/* The line magics that show and change a notebook's defaults. */
#ifndef NOTEBOOK_SETTING_MAGICS_H
#define NOTEBOOK_SETTING_MAGICS_H

#include "notebook/magics.h"

magic_function magic_arch, magic_device, magic_flags, magic_errors;

/* Checks the flags, and makes them the notebook's. */
bool setting_magics_set_flags(struct cell *cell, const struct strv *words);

#endif
