/* Finds the open-source headers that the CPU device's libraries are made of. All are optional. */
#ifndef DEVICE_CPU_LIBRARIES_H
#define DEVICE_CPU_LIBRARIES_H

#include "base/buf.h"

enum cpu_library { LIBRARY_CCCL, LIBRARY_EIGEN };

/* The folder to search for its headers, or NULL. It is never a toolkit's. The caller frees it. */
char *libraries_find(enum cpu_library which);

/* If the header is one of CCCL's and that is missing: the cause and its cure, to be freed. */
char *libraries_explain_header(const char *header);

/* Appends a line for each, as `doctor` shows it. */
void libraries_describe(struct buf *out);

#endif
