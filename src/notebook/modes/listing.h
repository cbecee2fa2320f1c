/* --ptx, --sass and --resources: what nvcc makes of a cell, whichever device it runs on. */
#ifndef NOTEBOOK_MODES_LISTING_H
#define NOTEBOOK_MODES_LISTING_H

#include "notebook/execute/cell_build.h"

bool inspecting_is_wanted(const struct options *options);

/*
 * Shows them for the latest try, also one that only the CPU device could not build.
 * Returns false if it has failed the cell.
 */
bool inspecting_show(struct cell_build *build);

#endif
