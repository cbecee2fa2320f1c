/* As config.h does for every header, for what comes with the vectors of nvcc 13.0. */
#ifndef JC_CCCL_THRUST_VECTOR_BASE_H
#define JC_CCCL_THRUST_VECTOR_BASE_H

#include_next <thrust/detail/vector_base.h>

#include <cuda/std/bit>
#include <cuda/std/mdspan>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/iterator/tabulate_output_iterator.h>
#include <thrust/swap.h>

#endif
