/* The quick build of kernels that Python launches, which also checks their cell after an edit. */
#ifndef NOTEBOOK_EXECUTE_KERNELS_H
#define NOTEBOOK_EXECUTE_KERNELS_H

#include "notebook/execute/composed.h"
#include "source/callable/entries.h"

/* Begins a unit of all that is in the lineup. */
void kernels_begin_unit(struct unit *unit, const struct composed *composed);
/* As entries_write(). */
char *kernels_write_source(const struct unit *unit, enum entries_form form);

/* Of what unit_choose_kernels() has chosen. Shows nothing. Release `result` in any case. */
bool kernels_build(struct cell_build *build, const struct unit *unit, struct kernels_build *result);
void kernels_release(struct kernels_build *result);

/* Whether a cell's definitions are seen to be fine by the build that Python will ask for next. */
bool kernels_vouch_for(const struct composed *composed);

#endif
