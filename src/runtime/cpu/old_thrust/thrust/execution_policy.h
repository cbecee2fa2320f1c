/* thrust::device is of the type of thrust::cuda::par, which therefore has to come first. */
#include <thrust/iterator/detail/device_system_tag.h>

#include_next <thrust/execution_policy.h>
