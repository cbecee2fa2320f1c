/* Turns preprocessed CUDA into the C++ of one of the CPU device's two passes. Starts no process. */
#ifndef DEVICE_CPU_REWRITE_REWRITE_H
#define DEVICE_CPU_REWRITE_REWRITE_H

#include "device/cpu/rewrite/rewritten.h"

#include <stdbool.h>

/* Fills a zeroed `result`. On failure appends "FILE:LINE: error: ..." to `errors`. */
bool cpu_rewrite(const char *source, size_t length, enum cpu_pass pass, struct cpu_rewrite *result,
                 struct buf *errors);

void cpu_rewrite_release(struct cpu_rewrite *result);

#endif
