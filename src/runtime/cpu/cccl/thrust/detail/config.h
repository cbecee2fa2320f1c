/* Every Thrust header starts here. Programs lean on those of nvcc 13.0 bringing in these. */
#ifndef JC_CCCL_THRUST_CONFIG_H
#define JC_CCCL_THRUST_CONFIG_H

#include_next <thrust/detail/config.h>

#if THRUST_VERSION >= 300200
#include <cuda/functional>
#include <cuda/std/functional>
#include <cuda/std/type_traits>
#include <cuda/std/utility>
#include <thrust/advance.h>
#include <thrust/distance.h>
#include <thrust/pair.h>
#include <thrust/tuple.h>
#endif

#endif
