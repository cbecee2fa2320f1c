/* The CPU device: runs CUDA on the host's cores, checks it for bugs, and needs no toolkit. */
#ifndef DEVICE_CPU_CPU_H
#define DEVICE_CPU_CPU_H

#include "device/device.h"

extern const struct device cpu_device;

#endif
