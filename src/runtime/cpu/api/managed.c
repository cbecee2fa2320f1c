/* Hints about managed memory. Nothing moves here, so they are checked, and kept for each
 * allocation. */
#include "cpu/api/stream.h"

static cudaError_t find_managed(const void *pointer, size_t bytes,
                                struct jc_allocation **allocation)
{
    *allocation = jc_allocation_at(pointer);
    JC_REQUIRE(*allocation && (*allocation)->type == cudaMemoryTypeManaged,
               "the memory is not managed; it must come from cudaMallocManaged");
    JC_REQUIRE(bytes && jc_allocation_holds(*allocation, pointer, bytes),
               "a range of %zu bytes does not fit the allocation of %zu", bytes,
               (*allocation)->size);
    return cudaSuccess;
}

static cudaError_t device_at(struct cudaMemLocation location, int *device)
{
    JC_REQUIRE(location.type != cudaMemLocationTypeInvalid &&
                   location.type <= cudaMemLocationTypeHostNumaCurrent,
               "the location has no type");
    *device = location.type == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId;
    if (location.type == cudaMemLocationTypeDevice)
        JC_REQUIRE_DEVICE(location.id);
    return cudaSuccess;
}

cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t bytes, struct cudaMemLocation location,
                                 unsigned flags, cudaStream_t stream)
{
    struct jc_allocation *allocation;
    int device;

    JC_ENTER();
    JC_REQUIRE(flags == 0, "the flags must be 0");
    JC_TRY(device_at(location, &device));
    JC_TRY(find_managed(pointer, bytes, &allocation));
    allocation->advice.prefetched_to = device;
    return jc_stream_find(stream, &stream);
}

cudaError_t cudaMemAdvise(const void *pointer, size_t bytes, enum cudaMemoryAdvise advice,
                          struct cudaMemLocation location)
{
    struct jc_allocation *allocation;
    int device = cudaInvalidDeviceId;

    JC_ENTER();
    JC_TRY(find_managed(pointer, bytes, &allocation));
    JC_REQUIRE(advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy,
               "%d is not a cudaMemoryAdvise", advice);
    if (advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy)
        JC_TRY(device_at(location, &device));

    struct jc_advice *kept = &allocation->advice;
    if (advice <= cudaMemAdviseUnsetReadMostly)
        kept->is_read_mostly = advice == cudaMemAdviseSetReadMostly;
    else if (advice <= cudaMemAdviseUnsetPreferredLocation)
        kept->preferred_location = device;
    else if (device == cudaCpuDeviceId)
        kept->is_accessed_by_host = advice == cudaMemAdviseSetAccessedBy;
    else
        kept->is_accessed_by_device = advice == cudaMemAdviseSetAccessedBy;
    return cudaSuccess;
}

static void list_accessors(const struct jc_advice *advice, int *devices, size_t room)
{
    size_t count = 0;

    if (advice->is_accessed_by_host)
        devices[count++] = cudaCpuDeviceId;
    if (advice->is_accessed_by_device && count < room)
        devices[count++] = 0;
    while (count < room)
        devices[count++] = cudaInvalidDeviceId;
}

static cudaError_t read_attribute(int *data, size_t size, enum cudaMemRangeAttribute attribute,
                                  const void *pointer, size_t bytes)
{
    struct jc_allocation *allocation;

    JC_REQUIRE_GIVEN(data);
    JC_TRY(find_managed(pointer, bytes, &allocation));
    JC_REQUIRE(size == sizeof(int) || (attribute == cudaMemRangeAttributeAccessedBy && size &&
                                       size % sizeof(int) == 0),
               "the attribute does not take %zu bytes", size);
    switch (attribute) {
    case cudaMemRangeAttributeReadMostly:
        *data = allocation->advice.is_read_mostly;
        return cudaSuccess;
    case cudaMemRangeAttributePreferredLocation:
        *data = allocation->advice.preferred_location;
        return cudaSuccess;
    case cudaMemRangeAttributeLastPrefetchLocation:
        *data = allocation->advice.prefetched_to;
        return cudaSuccess;
    case cudaMemRangeAttributeAccessedBy:
        list_accessors(&allocation->advice, data, size / sizeof(int));
        return cudaSuccess;
    default:
        return jc_call_fail(cudaErrorInvalidValue, "%d is not a cudaMemRangeAttribute", attribute);
    }
}

cudaError_t cudaMemRangeGetAttribute(void *data, size_t size, enum cudaMemRangeAttribute attribute,
                                     const void *pointer, size_t bytes)
{
    JC_ENTER();
    return read_attribute(data, size, attribute, pointer, bytes);
}

cudaError_t cudaMemRangeGetAttributes(void **data, size_t *sizes,
                                      enum cudaMemRangeAttribute *attributes, size_t count,
                                      const void *pointer, size_t bytes)
{
    JC_ENTER();
    JC_REQUIRE(data && sizes && attributes, "one of the lists is a null pointer");
    for (size_t i = 0; i < count; i++)
        JC_TRY(read_attribute(data[i], sizes[i], attributes[i], pointer, bytes));
    return cudaSuccess;
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer, size_t bytes,
                                     unsigned flags)
{
    struct jc_allocation *allocation;

    JC_ENTER();
    JC_TRY(jc_stream_find(stream, &stream));
    JC_REQUIRE(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
                   flags == cudaMemAttachSingle,
               "%u is not a cudaMemAttach flag", flags);
    JC_REQUIRE(flags != cudaMemAttachSingle || !jc_stream_is_legacy(stream),
               "memory cannot be attached to the default stream alone");
    return find_managed(pointer, bytes ? bytes : 1, &allocation);
}
