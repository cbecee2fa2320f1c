/* Finds the toolkit's tools, and builds the library that profiles a program on a GPU. */
#ifndef DEVICE_GPU_PROFILER_H
#define DEVICE_GPU_PROFILER_H

#include "toolchain/machine.h"

/* A tool such as nvdisasm, beside nvcc or on PATH. To be freed; or NULL. */
char *nvidia_tools_find(const struct toolkit *toolkit, const char *name);

/* Appends what to do about a tool that is missing. */
void nvidia_tools_explain_missing(const char *name, struct buf *out);

/* Adds the variables that make the driver load the profiler into any CUDA program. */
enum tool_result profiler_add_environment(const struct workspace *workspace,
                                          const struct machine *machine, struct strv *env,
                                          struct buf *messages);

#endif
