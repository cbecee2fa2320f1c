/* It loads no CUDA runtime, so one copy serves all kernels, however they were built. */
#include "python/launcher.h"

#include "gpu/cuda.h"
#include "python/context.h"

enum { KERNEL_THREADS = 0, KERNEL_SHARED = 1, KERNEL_REGISTERS = 4, KERNEL_DYNAMIC_SHARED = 8 };

static struct {
    int (*launch)(void *function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                  unsigned shared, void *stream, void **arguments, void **extra);
    int (*kernel_attribute)(int *value, int attribute, void *function);
    int (*set_kernel_attribute)(void *function, int attribute, int value);
    int (*device_attribute)(int *value, int attribute, int device);
} driver;

/* Python has loaded the driver by now. */
__attribute__((constructor)) static void find_driver(void)
{
    driver.launch = cuda_driver_function("cuLaunchKernel");
    driver.kernel_attribute = cuda_driver_function("cuFuncGetAttribute");
    driver.set_kernel_attribute = cuda_driver_function("cuFuncSetAttribute");
    driver.device_attribute = cuda_driver_function("cuDeviceGetAttribute");
}

static int start(const struct jc_python_launch *launch)
{
    const struct jc_launch_shape *shape = &launch->target.shape;
    size_t size = launch->size;
    /* The driver's keys for the address of all arguments, and for their size. */
    void *extra[] = {(void *)1, (void *)(launch + 1), (void *)2, &size, NULL};

    return driver.launch(launch->target.function, shape->grid[0], shape->grid[1], shape->grid[2],
                         shape->block[0], shape->block[1], shape->block[2],
                         (unsigned)shape->dynamic_shared, launch->target.stream, NULL,
                         size ? extra : NULL);
}

int jc_python_launch(const struct jc_python_launch *launch)
{
    void *before = jc_python_enter(&launch->target);
    int code = start(launch);
    /* Python has no cudaFuncSetAttribute to call. */
    if (code == CUDA_INVALID_VALUE && launch->target.shape.dynamic_shared &&
        driver.set_kernel_attribute(launch->target.function, KERNEL_DYNAMIC_SHARED,
                                    (int)launch->target.shape.dynamic_shared) == 0)
        code = start(launch);
    jc_python_leave(&launch->target, before);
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

bool jc_python_explain(const struct jc_python_launch *launch, int device, char *cause,
                       size_t cause_size)
{
    struct jc_launch_limits limits = {
        .threads_per_block = of_device(CUDA_THREADS_PER_BLOCK, device),
        .shared = of_device(CUDA_SHARED_OPT_IN, device),
        .shared_opt_in = of_device(CUDA_SHARED_OPT_IN, device),
        .kernel_static_shared = of_kernel(KERNEL_SHARED, launch->target.function),
        .kernel_threads = of_kernel(KERNEL_THREADS, launch->target.function),
        .kernel_registers = of_kernel(KERNEL_REGISTERS, launch->target.function)};

    for (int axis = 0; axis < 3; axis++) {
        limits.block[axis] = of_device(CUDA_BLOCK_X + axis, device);
        limits.grid[axis] = of_device(CUDA_GRID_X + axis, device);
    }
    return jc_launch_breaks_limit(&launch->target.shape, &limits, cause, cause_size);
}
