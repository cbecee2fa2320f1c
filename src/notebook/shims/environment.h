/* The environment of the notebook's shell, in which nvcc is this program in disguise. */
#ifndef NOTEBOOK_SHIMS_ENVIRONMENT_H
#define NOTEBOOK_SHIMS_ENVIRONMENT_H

#include "notebook/state/state.h"

/* What /content stands for, in a script that names it. */
#define CONTENT_VARIABLE "JUPYTER_CUDA_CONTENT"

/* Puts the shims on PATH, and passes the notebook's settings on to them. */
void shim_environment_add(const struct notebook *notebook, struct strv *env);

#endif
