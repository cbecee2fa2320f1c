/* The debugger on a GPU. */
#ifndef DEVICE_GPU_DEBUGGING_H
#define DEVICE_GPU_DEBUGGING_H

#include "device/device.h"

char *gpu_debugging_find_gdb(const struct machine *machine, struct buf *missing);

extern const struct thread_control gpu_debugging_threads;

#endif
