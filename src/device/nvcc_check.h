/* nvcc has the last word on what is CUDA, also for a device that builds without it. */
#ifndef DEVICE_NVCC_CHECK_H
#define DEVICE_NVCC_CHECK_H

#include "device/device.h"

/* The device's build, with nvcc beside it. If nvcc fails, so does the build, in nvcc's words. */
void nvcc_check_beside(const struct device *device, const struct build_job *job,
                       struct build_result *result);

#endif
