/* NVIDIA's programs other than nvcc, such as nvdisasm and ncu. */
#ifndef TOOLCHAIN_NVIDIA_TOOLS_H
#define TOOLCHAIN_NVIDIA_TOOLS_H

#include "base/error.h"
#include "toolchain/toolkit.h"

/* Its path, beside nvcc or on PATH, to be freed; or NULL. */
char *nvidia_tools_find(const struct toolkit *toolkit, const char *name);
/* Appends the command that lists a cubin's code with its source lines. nvdisasm must be there. */
void nvidia_tools_disassembly_command(const struct toolkit *toolkit, const char *cubin,
                                      struct strv *argv);

/* Appends what to do about one that is missing. */
void nvidia_tools_explain_missing(const char *name, struct buf *out);
/* Fails if it is missing, with what it is `needed_by` and what serves `instead`. */
bool nvidia_tools_require(const struct toolkit *toolkit, const char *name, const char *needed_by,
                          const char *instead, struct error *err);

#endif
