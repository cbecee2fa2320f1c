/* The debugger on the CPU device. */
#ifndef DEVICE_CPU_DEBUGGING_H
#define DEVICE_CPU_DEBUGGING_H

#include "device/device.h"

char *cpu_debugging_find_gdb(const struct machine *machine, struct buf *missing);
void cpu_debugging_add_flags(struct flags *added);

extern const struct thread_control cpu_debugging_threads;

#endif
