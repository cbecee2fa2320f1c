/* Copies of a group's files in src/GROUP, where notebooks name them to !nvcc. */
#ifndef NOTEBOOK_MAGICS_NVCC4JUPYTER_COPIES_H
#define NOTEBOOK_MAGICS_NVCC4JUPYTER_COPIES_H

#include "notebook/state/cell.h"

/* `saved` is the group's file. Whatever prevents the copy gets a note, and fails nothing. */
void copies_save(struct cell *cell, const char *group, const char *saved);
void copies_note_edits(struct cell *cell, const char *group);
/* Removes those that are still as they were written. */
void copies_remove(const char *group);

#endif
