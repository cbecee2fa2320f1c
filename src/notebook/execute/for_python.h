/* Builds a unit that Python calls. Once it does, such a build also checks an edited cell. */
#ifndef NOTEBOOK_EXECUTE_FOR_PYTHON_H
#define NOTEBOOK_EXECUTE_FOR_PYTHON_H

#include "notebook/execute/composed.h"
#include "source/callable/entries.h"

/* Begins a unit of all that is in the lineup. */
void for_python_begin_unit(struct unit *unit, const struct composed *composed);

/* As cell_build_try(). It is a library or a live module, as suits the device, unless a program. */
enum failure for_python_try(struct cell_build *build, const struct unit *unit, bool is_program);

/* Of what unit_choose_kernels() has chosen. Shows nothing. Release `result` in any case. */
bool for_python_build_kernels(struct cell_build *build, const struct unit *unit,
                              struct kernels_build *result);
void for_python_release_kernels(struct kernels_build *result);

/* Whether a cell's definitions are seen to be fine by the build that Python will ask for next. */
bool for_python_vouch(const struct composed *composed);

#endif
