/* Allocating and freeing device, managed and pinned memory, and asking about pointers. */
#include "cpu/api/memory.h"

#include "cpu/api/capture.h"
#include "cpu/api/pool.h"
#include "cpu/check/unwritten.h"
#include "cpu/executor/block.h"
#include "cpu/hardware.h"
#include "cpu/memory/arena.h"
#include "cpu/memory/heap.h"
#include "cpu/util.h"

enum { PITCH_ALIGNMENT = 512 };

cudaError_t jc_memory_allocate(void **pointer, size_t bytes, enum cudaMemoryType type,
                               enum jc_source source, struct jc_allocation **allocation)
{
    JC_REQUIRE_GIVEN(pointer);
    *pointer = NULL;
    *allocation = NULL;
    if (bytes == 0)
        return cudaSuccess;
    *allocation = jc_arena_allocate(bytes, type, source, jc_call_name());
    JC_REQUIRE_OR(cudaErrorMemoryAllocation, *allocation,
                  "%zu bytes are asked for; the CPU device has %zu MiB in all", bytes,
                  jc_hardware()->totalGlobalMem >> 20);
    *pointer = (void *)(*allocation)->start;
    return cudaSuccess;
}

static cudaError_t allocate(void **pointer, size_t bytes, enum cudaMemoryType type,
                            unsigned host_flags)
{
    struct jc_allocation *allocation;

    JC_TRY(jc_capture_allow_allocation());
    JC_TRY(jc_memory_allocate(pointer, bytes, type, JC_FROM_ARENA, &allocation));
    if (allocation)
        allocation->host_flags = host_flags;
    return cudaSuccess;
}

static cudaError_t allocate_in_kernel(void **pointer, size_t bytes)
{
    JC_REQUIRE_GIVEN(pointer);
    *pointer = jc_device_malloc(bytes);
    JC_REQUIRE_OR(cudaErrorMemoryAllocation, *pointer,
                  "the device's heap is full; raise cudaLimitMallocHeapSize");
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **pointer, size_t bytes)
{
    JC_ENTER();
    return jc_self ? allocate_in_kernel(pointer, bytes)
                   : allocate(pointer, bytes, cudaMemoryTypeDevice, 0);
}

static cudaError_t allocate_pitched(void **pointer, size_t *pitch, struct cudaExtent extent)
{
    size_t bytes;

    JC_REQUIRE_GIVEN(pitch);
    JC_REQUIRE(extent.width <= jc_hardware()->memPitch,
               "a row of %zu bytes is wider than a device allows", extent.width);
    *pitch = jc_round_up(extent.width, PITCH_ALIGNMENT);
    if (__builtin_mul_overflow(*pitch, extent.height, &bytes) ||
        __builtin_mul_overflow(bytes, extent.depth, &bytes))
        bytes = SIZE_MAX;
    JC_TRY(allocate(pointer, bytes, cudaMemoryTypeDevice, 0));
    jc_unwritten_excuse_padding(jc_allocation_at(*pointer), *pitch, extent.width);
    return cudaSuccess;
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height)
{
    JC_ENTER();
    return allocate_pitched(pointer, pitch, make_cudaExtent(width, height, 1));
}

cudaError_t cudaMalloc3D(struct cudaPitchedPtr *pitched, struct cudaExtent extent)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(pitched);
    pitched->xsize = extent.width;
    pitched->ysize = extent.height;
    return allocate_pitched(&pitched->ptr, &pitched->pitch, extent);
}

cudaError_t cudaMallocManaged(void **pointer, size_t bytes, unsigned flags)
{
    JC_ENTER();
    JC_REQUIRE(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost,
               "%u is neither cudaMemAttachGlobal nor cudaMemAttachHost", flags);
    return allocate(pointer, bytes, cudaMemoryTypeManaged, 0);
}

cudaError_t cudaMallocHost(void **pointer, size_t bytes)
{
    JC_ENTER();
    return allocate(pointer, bytes, cudaMemoryTypeHost, cudaHostAllocMapped);
}

cudaError_t cudaHostAlloc(void **pointer, size_t bytes, unsigned flags)
{
    JC_ENTER();
    JC_REQUIRE(flags <= (cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined),
               "%#x is not a set of cudaHostAlloc flags", flags);
    return allocate(pointer, bytes, cudaMemoryTypeHost, flags | cudaHostAllocMapped);
}

cudaError_t jc_memory_find_freeable(const void *pointer, bool is_pinned,
                                    struct jc_allocation **allocation)
{
    const struct jc_allocation *found = *allocation = jc_allocation_near(pointer);

    JC_REQUIRE(found && found->source <= JC_FROM_GRAPH, "the pointer did not come from %s",
               is_pinned ? "cudaMallocHost or cudaHostAlloc" : "cudaMalloc or its kin");
    JC_REQUIRE(found->start == (uintptr_t)pointer,
               "the pointer is not the start of its allocation");
    JC_REQUIRE(!found->is_freed, "the memory has already been freed");
    JC_REQUIRE((found->type == cudaMemoryTypeHost) == is_pinned, "memory from %s is freed with %s",
               found->call, is_pinned ? "cudaFree" : "cudaFreeHost");
    return cudaSuccess;
}

/* Freeing waits for the device. */
static cudaError_t release(void *pointer, bool is_pinned)
{
    struct jc_allocation *allocation;

    if (!pointer)
        return cudaSuccess;
    JC_TRY(jc_capture_allow_allocation());
    jc_device_await();
    JC_TRY(jc_call_wait());
    JC_TRY(jc_memory_find_freeable(pointer, is_pinned, &allocation));
    jc_pool_free(allocation);
    return cudaSuccess;
}

cudaError_t cudaFree(void *pointer)
{
    JC_ENTER();
    if (!jc_self)
        return release(pointer, false);
    jc_device_free(pointer);
    return cudaSuccess;
}

cudaError_t cudaFreeHost(void *pointer)
{
    JC_ENTER();
    return release(pointer, true);
}

cudaError_t cudaHostRegister(void *pointer, size_t bytes, unsigned flags)
{
    JC_ENTER();
    JC_REQUIRE(pointer && bytes, "the range is empty");
    JC_REQUIRE(flags < 2 * cudaHostRegisterReadOnly, "%#x is not a set of cudaHostRegister flags",
               flags);
    JC_REQUIRE(!jc_arena_find((uintptr_t)pointer),
               "the memory came from CUDA, and needs no registering");
    JC_REQUIRE_OR(cudaErrorHostMemoryAlreadyRegistered,
                  !jc_allocation_overlaps_host_range(pointer, bytes),
                  "the range overlaps one that is already registered");
    jc_allocation_add_host_range(pointer, bytes)->host_flags =
        (flags & cudaHostRegisterPortable) | cudaHostAllocMapped;
    return cudaSuccess;
}

cudaError_t cudaHostUnregister(void *pointer)
{
    struct jc_allocation *allocation = jc_allocation_at(pointer);

    JC_ENTER();
    JC_REQUIRE_OR(cudaErrorHostMemoryNotRegistered,
                  allocation && allocation->source == JC_FROM_HOST, "the memory is not registered");
    JC_REQUIRE(allocation->start == (uintptr_t)pointer,
               "the pointer is not the start of the registered range");
    jc_device_await();
    jc_allocation_close(allocation);
    return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void **device, void *host, unsigned flags)
{
    enum cudaMemoryType type = jc_memory_type(host, NULL);

    JC_ENTER();
    JC_REQUIRE_GIVEN(device);
    JC_REQUIRE(flags == 0, "the flags must be 0");
    JC_REQUIRE(type == cudaMemoryTypeHost || type == cudaMemoryTypeManaged,
               "the memory came from neither cudaHostAlloc nor cudaHostRegister");
    *device = host;
    return cudaSuccess;
}

cudaError_t cudaHostGetFlags(unsigned *flags, void *host)
{
    const struct jc_allocation *allocation = jc_allocation_at(host);

    JC_ENTER();
    JC_REQUIRE_GIVEN(flags);
    JC_REQUIRE(allocation && allocation->type == cudaMemoryTypeHost, "the memory is not pinned");
    *flags = allocation->host_flags;
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *available, size_t *total)
{
    JC_ENTER();
    if (available)
        *available = jc_hardware()->totalGlobalMem - jc_arena_device_bytes();
    if (total)
        *total = jc_hardware()->totalGlobalMem;
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *pointer)
{
    enum cudaMemoryType type = jc_memory_type(pointer, NULL);

    JC_ENTER();
    JC_REQUIRE_GIVEN(attributes);
    *attributes = (struct cudaPointerAttributes){
        .type = type,
        .device = type == cudaMemoryTypeUnregistered ? cudaInvalidDeviceId : 0,
        .devicePointer = type == cudaMemoryTypeUnregistered ? NULL : (void *)pointer,
        .hostPointer = type == cudaMemoryTypeDevice ? NULL : (void *)pointer,
    };
    return cudaSuccess;
}
