/*
 * Asks the CUDA driver what GPUs there are, so that the kernel never has to load it. Prints:
 *   driver VERSION | missing REASON
 *   error NAME
 *   gpu CAPABILITY BYTES MULTIPROCESSORS NAME
 * It then keeps the driver open until its stdin ends.
 */
#include <dlfcn.h>
#include <stdio.h>

enum { MULTIPROCESSORS = 16, CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76 };

static void print_gpus(void *driver)
{
    int (*get_count)(int *) = dlsym(driver, "cuDeviceGetCount");
    int (*get_device)(int *, int) = dlsym(driver, "cuDeviceGet");
    int (*get_name)(char *, int, int) = dlsym(driver, "cuDeviceGetName");
    int (*get_memory)(size_t *, int) = dlsym(driver, "cuDeviceTotalMem_v2");
    int (*get_attribute)(int *, int, int) = dlsym(driver, "cuDeviceGetAttribute");
    int count = 0;

    if (get_count && get_device && get_name && get_memory && get_attribute)
        get_count(&count);
    for (int i = 0; i < count; i++) {
        int device = 0, major = 0, minor = 0, multiprocessors = 0;
        char name[256] = "";
        size_t memory = 0;

        get_device(&device, i);
        get_name(name, sizeof name - 1, device);
        get_memory(&memory, device);
        get_attribute(&major, CAPABILITY_MAJOR, device);
        get_attribute(&minor, CAPABILITY_MINOR, device);
        get_attribute(&multiprocessors, MULTIPROCESSORS, device);
        printf("gpu %d %zu %d %s\n", 10 * major + minor, memory, multiprocessors, name);
    }
}

int main(void)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);

    if (!driver) {
        printf("missing %s\n", dlerror());
        return 0;
    }

    int (*get_version)(int *) = dlsym(driver, "cuDriverGetVersion");
    int (*initialize)(unsigned) = dlsym(driver, "cuInit");
    int (*get_error_name)(int, const char **) = dlsym(driver, "cuGetErrorName");
    const char *name = NULL;
    int version = 0;

    if (!get_version || !initialize || !get_error_name || get_version(&version) != 0) {
        puts("missing libcuda.so.1 is a stub, not a driver");
        return 0;
    }
    printf("driver %d\n", version);

    int status = initialize(0);
    if (status == 0)
        print_gpus(driver);
    else if (get_error_name(status, &name) == 0 && name)
        printf("error %s\n", name);
    else
        printf("error %d\n", status);
    fflush(stdout);
    while (getchar() != EOF)
        continue;
    return 0;
}
