/* A GPU without concurrent managed access gives the error that a wrong device number gets. */
#include "gpu/hints.h"

#include "gpu/cuda.h"

#include <stdio.h>
#include <string.h>

enum { CPU_DEVICE_ID = -1, LOCATION_TYPE_DEVICE = 1, FIRST_WITH_LOCATIONS = 13000 };

/* Before CUDA 13, only the _v2 forms took a cudaMemLocation in place of the int. */
static bool takes_location(const struct jc_call *call)
{
    int version = 0;

    return strstr(call->function->symbol, "_v2") ||
           (__real_cudaRuntimeGetVersion(&version) == 0 && version >= FIRST_WITH_LOCATIONS);
}

/* False if the hint is about the host. A location is one word: its type, and then its number. */
static bool names_device(const struct jc_call *call, int *device)
{
    uint64_t word = jc_call_word(call, strstr(call->function->name, "Advise") ? 3 : 2);

    if (!takes_location(call)) {
        *device = (int)word;
        return *device != CPU_DEVICE_ID;
    }
    *device = (int)(word >> 32);
    return (int)word == LOCATION_TYPE_DEVICE;
}

static bool names_missing_device(const struct jc_call *call, int *device, int *count)
{
    return names_device(call, device) && __real_cudaGetDeviceCount(count) == 0 &&
           (*device < 0 || *device >= *count);
}

static bool lacks_concurrent_access(int device)
{
    int has_it = 1;

    return __real_cudaDeviceGetAttribute(&has_it, CUDA_CONCURRENT_MANAGED_ACCESS, device) == 0 &&
           !has_it;
}

/* The device of a prefetch's stream counts too, and that is the current one. */
bool jc_hints_are_refused(const struct jc_call *call, int code)
{
    int device = 0, count = 0;

    if (code != CUDA_INVALID_DEVICE || names_missing_device(call, &device, &count))
        return false;
    return (names_device(call, &device) && lacks_concurrent_access(device)) ||
           (__real_cudaGetDevice(&device) == 0 && lacks_concurrent_access(device));
}

void jc_hints_explain(const struct jc_call *call, int code, char *cause, size_t cause_size)
{
    int device = 0, count = 0;

    if (jc_hints_are_refused(call, code))
        snprintf(cause, cause_size,
                 "this GPU has no concurrent managed access, as is usual under WSL 2, and so takes "
                 "no hints about managed memory. The memory works without them");
    else if (code == CUDA_INVALID_DEVICE && names_missing_device(call, &device, &count))
        snprintf(cause, cause_size, CUDA_NO_SUCH_DEVICE, device, count);
}
