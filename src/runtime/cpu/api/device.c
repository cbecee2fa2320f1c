/* The one device: choosing it, asking about it, its limits and settings, waiting and resetting. */
#include "cpu/api/capture.h"
#include "cpu/api/graph_memory.h"
#include "cpu/api/pool.h"
#include "cpu/executor/output.h"
#include "cpu/hardware.h"
#include "cpu/include/cuda_profiler_api.h"
#include "cpu/memory/arena.h"
#include "cpu/memory/heap.h"

#include <stdio.h>
#include <string.h>

enum { LARGEST_STACK_LIMIT = 512 * 1024 };

static const char BUS_ID[] = "0000:00:00.0";

static struct settings {
    unsigned flags;
    enum cudaFuncCache cache;
} settings;

cudaError_t cudaGetDeviceCount(int *count)
{
    JC_ENTER_QUERY();
    JC_REQUIRE_GIVEN(count);
    *count = 1;
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device)
{
    JC_ENTER_QUERY();
    JC_REQUIRE_GIVEN(device);
    *device = 0;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device)
{
    JC_ENTER_QUERY();
    JC_REQUIRE_DEVICE(device);
    return cudaSuccess;
}

static cudaError_t set_flags(unsigned flags)
{
    JC_REQUIRE(flags <= cudaDeviceMask, "%#x is not a set of device flags", flags);
    settings.flags = flags;
    return cudaSuccess;
}

cudaError_t cudaInitDevice(int device, unsigned deviceFlags, unsigned flags)
{
    JC_ENTER_QUERY();
    JC_REQUIRE_DEVICE(device);
    return flags ? set_flags(deviceFlags) : cudaSuccess;
}

cudaError_t cudaSetValidDevices(int *devices, int count)
{
    JC_ENTER_QUERY();
    JC_REQUIRE(count >= 0 && (devices || count == 0), "the list of devices is missing");
    for (int i = 0; i < count; i++)
        JC_REQUIRE_DEVICE(devices[i]);
    return cudaSuccess;
}

cudaError_t cudaChooseDevice(int *device, const struct cudaDeviceProp *wanted)
{
    JC_ENTER_QUERY();
    JC_REQUIRE_GIVEN(device);
    JC_REQUIRE_GIVEN(wanted);
    *device = 0;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device)
{
    JC_ENTER_QUERY();
    JC_REQUIRE_GIVEN(properties);
    JC_REQUIRE_DEVICE(device);
    *properties = *jc_hardware();
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device)
{
    const struct cudaDeviceProp *properties = jc_hardware();

    JC_ENTER_QUERY();
    JC_REQUIRE_GIVEN(value);
    JC_REQUIRE_DEVICE(device);
    JC_REQUIRE(attribute > 0 && attribute < cudaDevAttrMax, "%d is not a cudaDeviceAttr",
               attribute);
    switch (attribute) {
#define JC_ATTRIBUTE(name, number, answer)                                                         \
    case name:                                                                                     \
        *value = (int)(answer);                                                                    \
        break;
#include "cpu/include/jc/attribute_list.h"
#undef JC_ATTRIBUTE
    default:
        /* The others tell of features that this device lacks. */
        *value = 0;
    }
    return cudaSuccess;
}

cudaError_t cudaSetDeviceFlags(unsigned flags)
{
    JC_ENTER_QUERY();
    return set_flags(flags);
}

cudaError_t cudaGetDeviceFlags(unsigned *flags)
{
    JC_ENTER_QUERY();
    JC_REQUIRE_GIVEN(flags);
    *flags = settings.flags | cudaDeviceMapHost;
    return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize(void)
{
    JC_ENTER();
    JC_TRY(jc_capture_allow_waiting(NULL));
    jc_device_await();
    return jc_call_wait();
}

cudaError_t cudaDeviceReset(void)
{
    JC_ENTER_QUERY();
    /* This succeeds after a fault, which must not pass in silence for that. */
    jc_call_wait();
    jc_device_await();
    jc_heap_reset();
    jc_arena_free_all();
    jc_allocation_reset_outside_arena();
    jc_pool_reset();
    jc_graph_memory_reset();
    jc_hardware_reset_limits();
    jc_call_reset();
    settings = (struct settings){0};
    return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value)
{
    JC_ENTER();
    JC_REQUIRE((unsigned)limit < JC_LIMIT_COUNT, "%d is not a cudaLimit", limit);
    if (limit == cudaLimitPersistingL2CacheSize)
        return jc_attributes_set_persisting_limit(value);
    JC_REQUIRE(limit != cudaLimitStackSize || value <= LARGEST_STACK_LIMIT,
               "a thread's stack has at most %d bytes", LARGEST_STACK_LIMIT);
    JC_REQUIRE(limit != cudaLimitMallocHeapSize || !jc_heap_is_in_use(),
               "the heap's size must be set before any kernel calls malloc");
    JC_REQUIRE_OR(cudaErrorMemoryAllocation, value <= jc_hardware()->totalGlobalMem,
                  "the CPU device has %zu MiB in all", jc_hardware()->totalGlobalMem >> 20);
    jc_hardware_limits[limit] = value;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(value);
    JC_REQUIRE((unsigned)limit < JC_LIMIT_COUNT, "%d is not a cudaLimit", limit);
    *value = jc_hardware_limits[limit];
    return cudaSuccess;
}

cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache config)
{
    JC_ENTER();
    JC_REQUIRE(config <= cudaFuncCachePreferEqual, "%d is not a cudaFuncCache", config);
    settings.cache = config;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *config)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(config);
    *config = settings.cache;
    return cudaSuccess;
}

/* Banks have had four bytes since Maxwell, whatever is asked for. */
cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig config)
{
    JC_ENTER();
    JC_REQUIRE(config <= cudaSharedMemBankSizeEightByte, "%d is not a cudaSharedMemConfig", config);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *config)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(config);
    *config = cudaSharedMemBankSizeFourByte;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetPCIBusId(char *id, int length, int device)
{
    JC_ENTER_QUERY();
    JC_REQUIRE(id && length > 0, "there is no room for the text");
    JC_REQUIRE_DEVICE(device);
    snprintf(id, (size_t)length, "%s", BUS_ID);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *id)
{
    JC_ENTER_QUERY();
    JC_REQUIRE_GIVEN(device);
    JC_REQUIRE_GIVEN(id);
    JC_REQUIRE_OR(cudaErrorInvalidDevice, strcmp(id, BUS_ID) == 0, "the only device is at %s",
                  BUS_ID);
    *device = 0;
    return cudaSuccess;
}

cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer)
{
    JC_ENTER_QUERY();
    JC_REQUIRE_GIVEN(can);
    JC_REQUIRE_DEVICE(device);
    JC_REQUIRE_DEVICE(peer);
    *can = 0;
    return cudaSuccess;
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags)
{
    JC_ENTER();
    JC_REQUIRE(flags == 0, "the flags must be 0");
    JC_REQUIRE_DEVICE(peer);
    return jc_call_fail(cudaErrorPeerAccessUnsupported, "a device is not its own peer");
}

cudaError_t cudaDeviceDisablePeerAccess(int peer)
{
    JC_ENTER();
    JC_REQUIRE_DEVICE(peer);
    return jc_call_fail(cudaErrorPeerAccessNotEnabled, "a device is not its own peer");
}

cudaError_t cudaDeviceGetP2PAttribute(int *value, enum cudaDeviceP2PAttr attribute, int from,
                                      int to)
{
    (void)attribute;
    JC_ENTER_QUERY();
    JC_REQUIRE_GIVEN(value);
    return jc_call_fail(cudaErrorInvalidDevice,
                        "there is only one device, so %d and %d are no pair", from, to);
}

cudaError_t cudaDriverGetVersion(int *version)
{
    JC_ENTER_QUERY();
    JC_REQUIRE_GIVEN(version);
    *version = CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaRuntimeGetVersion(int *version)
{
    JC_ENTER_QUERY();
    JC_REQUIRE_GIVEN(version);
    *version = CUDART_VERSION;
    return cudaSuccess;
}

/* No line is ever kept in a cache, and there is no outside profiler, so these have nothing to act
 * on. */
cudaError_t cudaCtxResetPersistingL2Cache(void)
{
    return jc_api_enter(__func__);
}

cudaError_t cudaProfilerStart(void)
{
    return jc_api_enter(__func__);
}

cudaError_t cudaProfilerStop(void)
{
    return jc_api_enter(__func__);
}
