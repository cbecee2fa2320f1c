/* Finds the toolkit's tools, and builds the library that profiles a program on a GPU. */
#ifndef BUILD_PROFILER_H
#define BUILD_PROFILER_H

#include "build/machine.h"

/* A tool such as nvdisasm, beside nvcc or on PATH. To be freed; or NULL. */
char *profiler_find_tool(const struct toolkit *toolkit, const char *name);

/* Appends what to do about a tool that is missing. */
void profiler_explain_missing(const char *name, struct buf *out);

/* Adds the variables that make the driver load the profiler into any CUDA program. */
enum tool_result profiler_add_environment(const struct builder *builder,
                                          const struct machine *machine, struct strv *env,
                                          struct buf *messages);

#endif
