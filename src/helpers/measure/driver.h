/* The calls of NVIDIA's driver that timing needs. Each returns 0 for success. */
#ifndef HELPERS_MEASURE_DRIVER_H
#define HELPERS_MEASURE_DRIVER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct driver {
    int (*cuCtxGetCurrent)(void **context);
    int (*cuCtxSetCurrent)(void *context);
    int (*cuCtxGetDevice)(int *device);
    int (*cuCtxSynchronize)(void);
    int (*cuDeviceGetAttribute)(int *value, int attribute, int device);
    int (*cuDeviceGetName)(char *name, int size, int device);
    int (*cuDevicePrimaryCtxGetState)(int device, unsigned *flags, int *is_active);
    int (*cuDevicePrimaryCtxRetain)(void **context, int device);
    int (*cuDevicePrimaryCtxRelease_v2)(int device);
    int (*cuEventCreate)(void **event, unsigned flags);
    int (*cuEventDestroy_v2)(void *event);
    int (*cuEventElapsedTime)(float *milliseconds, void *start, void *stop);
    int (*cuEventRecord)(void *event, void *stream);
    int (*cuEventSynchronize)(void *event);
    int (*cuLaunchHostFunc)(void *stream, void (*function)(void *), void *argument);
    int (*cuLaunchKernel)(void *kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                          unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
                          void *stream, void **arguments, void **extra);
    int (*cuMemAlloc_v2)(uintptr_t *address, size_t size);
    int (*cuMemFree_v2)(uintptr_t address);
    int (*cuModuleGetFunction)(void **kernel, void *module, const char *name);
    int (*cuModuleLoadData)(void **module, const void *image);
    int (*cuModuleUnload)(void *module);
};

/* False unless the process is using a GPU, whose context is then this thread's. */
bool driver_join(struct driver *driver);

/* Of the current GPU; 0 if it is unknown. */
int driver_attribute(const struct driver *driver, int attribute);

#endif
