/* The magics of the nvcc4jupyter plugin, old and new, so that its notebooks run unchanged. */
#ifndef NOTEBOOK_MAGICS_NVCC4JUPYTER_H
#define NOTEBOOK_MAGICS_NVCC4JUPYTER_H

#include "notebook/magics/dispatch.h"

magic_function magic_cuda, magic_cuda_run, magic_cpp, magic_group_save, magic_group_run,
    magic_group_delete, magic_load_ext, magic_config;

/* Whether the code is the Python that imports the plugin, or sets its defaults. */
bool nvcc4jupyter_is_setup(const char *code);
bool nvcc4jupyter_run_setup(struct cell *cell, const char *code);

#endif
