/* The Python with which notebooks set the nvcc4jupyter plugin up. */
#ifndef NOTEBOOK_MAGICS_NVCC4JUPYTER_SETUP_H
#define NOTEBOOK_MAGICS_NVCC4JUPYTER_SETUP_H

#include "notebook/state/cell.h"

#define NVCC4JUPYTER_NAMES "nvcc4jupyter nvcc_plugin azureml_nvcc_plugin"

/* Whether the code imports the plugin, or sets its defaults. */
bool nvcc4jupyter_setup_is(const char *code);
bool nvcc4jupyter_setup_run(struct cell *cell, const char *code);

#endif
