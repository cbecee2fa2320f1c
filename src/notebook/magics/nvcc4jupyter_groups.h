/* The nvcc4jupyter plugin's groups: folders of sources that are built together. */
#ifndef NOTEBOOK_MAGICS_NVCC4JUPYTER_GROUPS_H
#define NOTEBOOK_MAGICS_NVCC4JUPYTER_GROUPS_H

#include "notebook/execute/cell_build.h"

#define GROUP_SHARED "shared"

/* The caller frees it. */
char *groups_folder(const struct notebook *notebook, const char *group);

/* Puts the folder on the include path and its sources among the inputs. Returns how many. */
size_t groups_add_folder(struct cell_build *build, const char *folder);

/* Adds the group "shared": always for %%cuda, and otherwise if the code includes a file of it. */
void groups_add_shared(struct cell_build *build, const char *code);

#endif
