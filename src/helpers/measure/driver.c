/* Uses a driver that the program has loaded, and never loads or starts one. */
#include "helpers/measure/driver.h"

#include <dlfcn.h>

#define FIND(name) (driver->name = dlsym(library, #name))

static bool find_all(struct driver *driver, void *library)
{
    return FIND(cuCtxGetCurrent) && FIND(cuCtxSetCurrent) && FIND(cuCtxGetDevice) &&
           FIND(cuCtxSynchronize) && FIND(cuDeviceGetAttribute) && FIND(cuDeviceGetName) &&
           FIND(cuDevicePrimaryCtxGetState) && FIND(cuDevicePrimaryCtxRetain) &&
           FIND(cuDevicePrimaryCtxRelease_v2) && FIND(cuEventCreate) && FIND(cuEventDestroy_v2) &&
           FIND(cuEventElapsedTime) && FIND(cuEventRecord) && FIND(cuEventSynchronize) &&
           FIND(cuLaunchHostFunc) && FIND(cuLaunchKernel) && FIND(cuMemAlloc_v2) &&
           FIND(cuMemFree_v2) && FIND(cuModuleGetFunction) && FIND(cuModuleLoadData) &&
           FIND(cuModuleUnload);
}

/* JAX works in threads of its own, so the one that times it has no context yet. */
static bool join_active_context(const struct driver *driver)
{
    unsigned flags;
    void *context;

    for (int device = 0, is_active;
         driver->cuDevicePrimaryCtxGetState(device, &flags, &is_active) == 0; device++)
        if (is_active && driver->cuDevicePrimaryCtxRetain(&context, device) == 0)
            return driver->cuDevicePrimaryCtxRelease_v2(device) == 0 &&
                   driver->cuCtxSetCurrent(context) == 0;
    return false;
}

bool driver_join(struct driver *driver)
{
    void *library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD), *context = NULL;

    return library && find_all(driver, library) && driver->cuCtxGetCurrent(&context) == 0 &&
           (context || join_active_context(driver));
}

int driver_attribute(const struct driver *driver, int attribute)
{
    int device = 0, value = 0;

    driver->cuCtxGetDevice(&device);
    return driver->cuDeviceGetAttribute(&value, attribute, device) == 0 ? value : 0;
}
