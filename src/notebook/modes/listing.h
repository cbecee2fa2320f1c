/* --ptx, --sass and --resources: what nvcc makes of a cell, whichever device it runs on. */
#ifndef NOTEBOOK_MODES_LISTING_H
#define NOTEBOOK_MODES_LISTING_H

#include "notebook/execute/mode.h"

extern const struct mode listing_mode;

#endif
