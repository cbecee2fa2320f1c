/* The cuda system's allocators. */
#ifndef JC_THRUST_UNIVERSAL_ALLOCATOR_H
#define JC_THRUST_UNIVERSAL_ALLOCATOR_H

#include <thrust/mr/allocator.h>
#include <thrust/mr/device_memory_resource.h>

THRUST_NAMESPACE_BEGIN
namespace system
{
namespace cuda
{

template <class Value> using allocator = mr::stateless_resource_allocator<Value, memory_resource>;

template <class Value>
using universal_allocator = mr::stateless_resource_allocator<Value, universal_memory_resource>;

template <class Value>
using universal_host_pinned_allocator =
    mr::stateless_resource_allocator<Value, universal_host_pinned_memory_resource>;

} // namespace cuda
} // namespace system
THRUST_NAMESPACE_END

#include_next <thrust/universal_allocator.h>

#endif
