/* The cuda system's vectors. */
#ifndef JC_THRUST_UNIVERSAL_VECTOR_H
#define JC_THRUST_UNIVERSAL_VECTOR_H

#include <thrust/detail/vector_base.h>
#include <thrust/universal_allocator.h>

THRUST_NAMESPACE_BEGIN
namespace system
{
namespace cuda
{

template <class Value, class Allocator = universal_allocator<Value>>
using universal_vector = thrust::detail::vector_base<Value, Allocator>;

template <class Value>
using universal_host_pinned_vector =
    universal_vector<Value, universal_host_pinned_allocator<Value>>;

} // namespace cuda
} // namespace system
THRUST_NAMESPACE_END

#include_next <thrust/universal_vector.h>

#endif
