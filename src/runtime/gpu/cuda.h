/*
 * The few runtime and driver functions that the watcher calls itself. A runtime call that fails
 * would change what cudaGetLastError() tells the program, so any that may fail goes to the driver.
 */
#ifndef JC_GPU_CUDA_H
#define JC_GPU_CUDA_H

#include <dlfcn.h>
#include <stddef.h>

enum {
    CUDA_INVALID_VALUE = 1,
    CUDA_OUT_OF_MEMORY = 2,
    CUDA_INVALID_CONFIGURATION = 9,
    CUDA_INVALID_DEVICE = 101,
    CUDA_ILLEGAL_ADDRESS = 700,
    CUDA_OUT_OF_RESOURCES = 701,
};

#define CUDA_NO_SUCH_DEVICE "there is no device %d; this program sees %d, counted from 0"

enum cuda_attribute {
    CUDA_THREADS_PER_BLOCK = 1,
    CUDA_BLOCK_X = 2,
    CUDA_GRID_X = 5,
    CUDA_SHARED_PER_BLOCK = 8,
    CUDA_CONCURRENT_MANAGED_ACCESS = 89,
    CUDA_SHARED_OPT_IN = 97,
};

struct cuda_kernel_attributes {
    size_t static_shared, constant, local;
    int threads, registers, ptx_version, binary_version, cache_mode, dynamic_shared;
    char later_members[512];
};

const char *__real_cudaGetErrorName(int code);
const char *__real_cudaGetErrorString(int code);
int __real_cudaDeviceSynchronize(void);
int __real_cudaGetLastError(void);
int __real_cudaMalloc(void **pointer, size_t size);
int __real_cudaFree(void *pointer);
int __real_cudaMemcpy(void *to, const void *from, size_t size, int kind);
int __real_cudaMemset(void *to, int value, size_t size);
int __real_cudaGetSymbolAddress(void **address, const void *symbol);
int __real_cudaGetDevice(int *device);
int __real_cudaGetDeviceCount(int *count);
int __real_cudaRuntimeGetVersion(int *version);
int __real_cudaMemGetInfo(size_t *available, size_t *total);
int __real_cudaDeviceGetAttribute(int *value, int attribute, int device);
int __real_cudaFuncGetAttributes(struct cuda_kernel_attributes *attributes, const void *kernel);
int __real_cudaGetFuncBySymbol(void **function, const void *kernel);

/* NULL if the driver is not loaded or is too old to have it. */
static inline void *cuda_driver_function(const char *name)
{
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);

    return driver ? dlsym(driver, name) : NULL;
}

#endif
