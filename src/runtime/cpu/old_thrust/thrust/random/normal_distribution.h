/* Thrust draws normal numbers by another method under nvcc. This chooses that one, so that they are
 * the numbers that a GPU gives. */
#ifndef JC_THRUST_NORMAL_DISTRIBUTION_H
#define JC_THRUST_NORMAL_DISTRIBUTION_H

#include <thrust/detail/config.h>

/* What it needs in turn must still see the real compiler. */
#include <thrust/pair.h>
#include <thrust/random/uniform_real_distribution.h>

#pragma push_macro("THRUST_DEVICE_COMPILER")
#ifdef __CUDACC__
#undef THRUST_DEVICE_COMPILER
#define THRUST_DEVICE_COMPILER THRUST_DEVICE_COMPILER_NVCC
#endif

#include_next <thrust/random/normal_distribution.h>

#pragma pop_macro("THRUST_DEVICE_COMPILER")

#endif
