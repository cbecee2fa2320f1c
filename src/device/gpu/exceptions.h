/* A fault that cuda-gdb has caught. The program never learns of it, and so cannot report it. */
#ifndef DEVICE_GPU_EXCEPTIONS_H
#define DEVICE_GPU_EXCEPTIONS_H

#include "debug/debuggee.h"

/* Whether the stop record is of one. */
bool gpu_exceptions_include(const json_t *record);
/* Completes the debuggee's stop, whose stack has been read, and logs the failure. */
void gpu_exceptions_report(struct debuggee *debuggee, const json_t *record, int active_lanes);

/* The name of the kernel that a stop on the device is in. */
const char *gpu_exceptions_kernel(const struct stop *stop);

#endif
