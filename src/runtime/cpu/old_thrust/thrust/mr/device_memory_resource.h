/* Where device and universal vectors get their memory: from the runtime, as kernels expect. */
#ifndef JC_THRUST_DEVICE_MEMORY_RESOURCE_H
#define JC_THRUST_DEVICE_MEMORY_RESOURCE_H

#include <thrust/iterator/detail/device_system_tag.h>

#include <thrust/mr/memory_resource.h>
#include <thrust/system/cpp/pointer.h>

THRUST_NAMESPACE_BEGIN
namespace system
{
namespace cuda
{

template <class Value> using pointer = thrust::pointer<Value, tag, tagged_reference<Value, tag>>;

template <class Value>
using universal_pointer =
    thrust::pointer<Value, tag, typename std::add_lvalue_reference<Value>::type>;

namespace detail
{

template <class Pointer, cudaMemoryType kind> struct resource final : mr::memory_resource<Pointer> {
    Pointer do_allocate(size_t bytes, size_t = 0) override
    {
        void *memory;
        cudaError_t error = kind == cudaMemoryTypeDevice    ? cudaMalloc(&memory, bytes)
                            : kind == cudaMemoryTypeManaged ? cudaMallocManaged(&memory, bytes)
                                                            : cudaMallocHost(&memory, bytes);
        return Pointer(allocated(error, memory));
    }

    void do_deallocate(Pointer memory, size_t, size_t) override
    {
        if (kind == cudaMemoryTypeHost)
            cudaFreeHost(memory.get());
        else
            cudaFree(memory.get());
    }
};

} // namespace detail

typedef detail::resource<pointer<void>, cudaMemoryTypeDevice> memory_resource;
typedef detail::resource<universal_pointer<void>, cudaMemoryTypeManaged> universal_memory_resource;
typedef detail::resource<universal_pointer<void>, cudaMemoryTypeHost>
    universal_host_pinned_memory_resource;

} // namespace cuda
} // namespace system
THRUST_NAMESPACE_END

#include_next <thrust/mr/device_memory_resource.h>

#endif
