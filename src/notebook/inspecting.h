/* --ptx, --sass and --resources: what nvcc makes of a cell, whichever device it runs on. */
#ifndef NOTEBOOK_INSPECTING_H
#define NOTEBOOK_INSPECTING_H

#include "notebook/building.h"

bool inspecting_is_wanted(const struct options *options);

/*
 * Shows them for the latest try, also one that only the CPU device could not build.
 * Returns false if it has failed the cell.
 */
bool inspecting_show(struct building *building);

#endif
