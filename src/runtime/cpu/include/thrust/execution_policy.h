/* thrust::cuda::par, of whose type thrust::device is too. */
#ifndef JC_THRUST_EXECUTION_POLICY_H
#define JC_THRUST_EXECUTION_POLICY_H

#include <thrust/iterator/detail/device_system_tag.h>

#include <thrust/detail/allocator_aware_execution_policy.h>

THRUST_NAMESPACE_BEGIN
namespace system
{
namespace cuda
{
namespace detail
{

struct par_t : execution_policy<par_t>,
               thrust::detail::allocator_aware_execution_policy<execution_policy> {
    constexpr par_t() : execution_policy<par_t>() {}
};

} // namespace detail

static constexpr detail::par_t par, par_nosync;

} // namespace cuda
} // namespace system
THRUST_NAMESPACE_END

#include_next <thrust/execution_policy.h>

#endif
