/*
 * Every Thrust header starts here. The Thrust that is installed on the machine is set up for its
 * sequential C++ back end, and the files in this folder stand in front of a few of its headers to
 * give it a system named cuda: the same algorithms, on device memory.
 */
#ifndef JC_THRUST_CONFIG_H
#define JC_THRUST_CONFIG_H

#undef THRUST_DEVICE_SYSTEM
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_CPP

/* Thrust must not take the compiler for nvcc. */
#pragma push_macro("__CUDACC__")
#pragma push_macro("__NVCC__")
#pragma push_macro("__CUDA_ARCH__")
#undef __CUDACC__
#undef __NVCC__
#undef __CUDA_ARCH__

#include_next <thrust/detail/config.h>

/* From version 2 on, these look at the compiler too. */
#if THRUST_VERSION >= 200000
#include <cuda/std/type_traits>
#include <nv/target>
#endif

#pragma pop_macro("__CUDA_ARCH__")
#pragma pop_macro("__NVCC__")
#pragma pop_macro("__CUDACC__")

#undef __THRUST_DEVICE_SYSTEM_ROOT
#undef __THRUST_DEVICE_SYSTEM_NAMESPACE
/* clang-format off */
#define __THRUST_DEVICE_SYSTEM_ROOT thrust/system/cpp
/* clang-format on */
#define __THRUST_DEVICE_SYSTEM_NAMESPACE cuda

#endif
