/* Builds device code alone with NVRTC, in a tenth of nvcc's time. Leaves all errors to nvcc. */
#ifndef DEVICE_GPU_NVRTC_H
#define DEVICE_GPU_NVRTC_H

#include "device/device.h"

/* The helper that has it loaded. A zeroed value has none yet, and it must not move afterwards. */
struct nvrtc {
    struct job *job;
    char *library;
    struct buf answer;
};

/* As a device's `build_kernels`. */
bool nvrtc_build(const struct target *target, struct kernels_build *build);
void nvrtc_release(struct nvrtc *nvrtc);

#endif
