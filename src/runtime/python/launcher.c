/*
 * Launches a kernel for Python, through the driver. It takes one string of bytes, because each
 * argument that ctypes converts costs a tenth of a launch.
 */
#include "common/launch.h"
#include "gpu/cuda.h"

#include <stdint.h>

enum { KERNEL_THREADS = 0, KERNEL_SHARED = 1, KERNEL_REGISTERS = 4, KERNEL_DYNAMIC_SHARED = 8 };

/* Then come the arguments. */
struct launch {
    struct jc_launch_shape shape;
    void *context, *function, *stream;
    size_t size;
};

static struct {
    int (*launch)(void *function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                  unsigned shared, void *stream, void **arguments, void **extra);
    int (*get_context)(void **context);
    int (*set_context)(void *context);
    int (*kernel_attribute)(int *value, int attribute, void *function);
    int (*set_kernel_attribute)(void *function, int attribute, int value);
    int (*device_attribute)(int *value, int attribute, int device);
} driver;

/* Python has loaded the driver by now. */
__attribute__((constructor)) static void find_driver(void)
{
    driver.launch = cuda_driver_function("cuLaunchKernel");
    driver.get_context = cuda_driver_function("cuCtxGetCurrent");
    driver.set_context = cuda_driver_function("cuCtxSetCurrent");
    driver.kernel_attribute = cuda_driver_function("cuFuncGetAttribute");
    driver.set_kernel_attribute = cuda_driver_function("cuFuncSetAttribute");
    driver.device_attribute = cuda_driver_function("cuDeviceGetAttribute");
}

static int start(const struct launch *launch)
{
    const struct jc_launch_shape *shape = &launch->shape;
    size_t size = launch->size;
    /* The driver's keys for the address of all arguments, and for their size. */
    void *extra[] = {(void *)1, (void *)(launch + 1), (void *)2, &size, NULL};

    return driver.launch(launch->function, shape->grid[0], shape->grid[1], shape->grid[2],
                         shape->block[0], shape->block[1], shape->block[2],
                         (unsigned)shape->dynamic_shared, launch->stream, NULL,
                         size ? extra : NULL);
}

int jc_python_launch(const struct launch *launch)
{
    void *before = NULL;

    driver.get_context(&before);
    if (before != launch->context)
        driver.set_context(launch->context);

    int code = start(launch);
    /* Python has no cudaFuncSetAttribute to call. */
    if (code == CUDA_INVALID_VALUE && launch->shape.dynamic_shared &&
        driver.set_kernel_attribute(launch->function, KERNEL_DYNAMIC_SHARED,
                                    (int)launch->shape.dynamic_shared) == 0)
        code = start(launch);
    if (before && before != launch->context)
        driver.set_context(before);
    return code;
}

static unsigned of_device(int attribute, int device)
{
    int value = 0;

    driver.device_attribute(&value, attribute, device);
    return (unsigned)value;
}

static unsigned of_kernel(int attribute, void *function)
{
    int value = 0;

    driver.kernel_attribute(&value, attribute, function);
    return (unsigned)value;
}

/* Whether a launch that was refused breaks a limit, and then which. */
bool jc_python_explain(const struct launch *launch, int device, char *cause, size_t cause_size)
{
    struct jc_launch_limits limits = {
        .threads_per_block = of_device(CUDA_THREADS_PER_BLOCK, device),
        .shared = of_device(CUDA_SHARED_OPT_IN, device),
        .shared_opt_in = of_device(CUDA_SHARED_OPT_IN, device),
        .kernel_static_shared = of_kernel(KERNEL_SHARED, launch->function),
        .kernel_threads = of_kernel(KERNEL_THREADS, launch->function),
        .kernel_registers = of_kernel(KERNEL_REGISTERS, launch->function)};

    for (int axis = 0; axis < 3; axis++) {
        limits.block[axis] = of_device(CUDA_BLOCK_X + axis, device);
        limits.grid[axis] = of_device(CUDA_GRID_X + axis, device);
    }
    return jc_launch_breaks_limit(&launch->shape, &limits, cause, cause_size);
}
