/* The cuda system's tag, and the few functions in which it differs from the C++ system. */
#ifndef JC_THRUST_DEVICE_SYSTEM_TAG_H
#define JC_THRUST_DEVICE_SYSTEM_TAG_H

#include <thrust/detail/config.h>
#include <thrust/system/cpp/detail/execution_policy.h>

#include <thrust/detail/allocator_aware_execution_policy.h>
#include <thrust/detail/seq.h>

#include <cuda_runtime.h>
#include <iterator>
#include <jc/library.h>
#include <new>
#include <stdlib.h>

/* Thrust's algorithms are host code that works on device memory. The build looks for this name. */
namespace jc_old_thrust
{
static const bool has_access = (jc_device_access_always(), true);
}

THRUST_NAMESPACE_BEGIN
namespace system
{
namespace cuda
{
namespace detail
{

struct tag;
template <class Derived> struct execution_policy;

template <> struct execution_policy<tag> : cpp::detail::execution_policy<tag> {
};

struct tag : execution_policy<tag> {
};

template <class Derived> struct execution_policy : cpp::detail::execution_policy<Derived> {
    typedef tag tag_type;
    operator tag() const { return tag(); }

    /* Streams run their work at once, so every algorithm is in order with all of them. */
    Derived on(cudaStream_t) const { return static_cast<const Derived &>(*this); }
};

/* Running out of memory is reported by an exception, so it must not stay as the last error. */
inline void *allocated(cudaError_t error, void *const &memory)
{
    if (error == cudaSuccess)
        return memory;
    cudaGetLastError();
    throw std::bad_alloc();
}

template <class Derived> void *malloc(execution_policy<Derived> &, size_t bytes)
{
#ifdef __CUDA_ARCH__
    return ::malloc(bytes);
#else
    void *memory;
    return allocated(cudaMalloc(&memory, bytes), memory);
#endif
}

template <class Derived, class Value> void free(execution_policy<Derived> &, Value *memory)
{
#ifdef __CUDA_ARCH__
    ::free((void *)memory);
#else
    cudaFree((void *)memory);
#endif
}

template <class Derived, class Pointer> void free(execution_policy<Derived> &system, Pointer memory)
{
    detail::free(system, memory.get());
}

/* A tree, as on a GPU: one long running sum of floats would lose most of its digits. */
template <class Sum, class Iterator, class Operation>
Sum reduce_tree(Iterator first, ptrdiff_t count, Operation &operation)
{
    if (count > 16) {
        Sum left = reduce_tree<Sum>(first, count / 2, operation);
        Sum right = reduce_tree<Sum>(first + count / 2, count - count / 2, operation);
        return operation(left, right);
    }

    typedef typename std::iterator_traits<Iterator>::value_type Value;
    Value value = *first;
    Sum sum = value;
    while (--count > 0) {
        Value next = *++first;
        sum = operation(sum, next);
    }
    return sum;
}

template <class Derived, class Iterator, class Sum, class Operation>
Sum reduce(execution_policy<Derived> &, Iterator first, Iterator last, Sum initial,
           Operation operation)
{
    if (first == last)
        return initial;

    Sum rest = reduce_tree<Sum>(first, last - first, operation);
    return operation(initial, rest);
}

struct par_t : execution_policy<par_t>,
               thrust::detail::allocator_aware_execution_policy<execution_policy> {
    constexpr par_t() : execution_policy<par_t>() {}
};

} // namespace detail

/* With nvcc, these and thrust::seq come with any Thrust header. thrust::device is a par_t too. */
static constexpr detail::par_t par, par_nosync;

using detail::execution_policy;
using detail::tag;

} // namespace cuda
} // namespace system

namespace cuda
{
using namespace system::cuda;
}
THRUST_NAMESPACE_END

#include_next <thrust/iterator/detail/device_system_tag.h>

#endif
