/* %%py, and the steps that turn out to be Python's. */
#ifndef NOTEBOOK_MAGICS_PYTHON_H
#define NOTEBOOK_MAGICS_PYTHON_H

#include "notebook/magics/magic.h"

magic_function magic_py;

/* Runs a step as CUDA. `rest` is the text after it, or of it if it is code. */
typedef bool step_runner(struct cell *cell, const struct step *step, struct cursor rest,
                         struct options *options);

/* Runs the step with `as_cuda`, unless it is Python's. Returns whether the cell goes on. */
bool python_or_cuda(struct cell *cell, const struct step *step, struct cursor rest,
                    step_runner *as_cuda);

/* Gives a line magic to IPython. False, with nothing failed, if that cannot do it. */
bool python_try_magic(struct cell *cell, const struct magic_call *call);

#endif
