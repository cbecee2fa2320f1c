/* The magics of the nvcc4jupyter plugin, old and new, so that its notebooks run unchanged. */
#ifndef NOTEBOOK_MAGICS_NVCC4JUPYTER_H
#define NOTEBOOK_MAGICS_NVCC4JUPYTER_H

#include "notebook/magics/magic.h"

magic_function magic_cuda, magic_cuda_run, magic_cpp, magic_group_save, magic_group_run,
    magic_group_delete, magic_load_ext, magic_config;

#endif
