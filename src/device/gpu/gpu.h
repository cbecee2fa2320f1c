/* An NVIDIA GPU, reached through the toolkit's nvcc and the driver. */
#ifndef DEVICE_GPU_GPU_H
#define DEVICE_GPU_GPU_H

#include "device/device.h"

extern const struct device gpu_device;

#endif
