/* CUDA's function and variable qualifiers. */
#ifndef JC_QUALIFIERS_H
#define JC_QUALIFIERS_H

#ifdef JC_CPU_DEVICE
/* Each names itself, so that #ifdef sees it and it still reaches the rewriter. */
#define __global__ __global__
#define __host__ __host__
#define __device__ __device__
#define __shared__ __shared__
#define __constant__ __constant__
#define __managed__ __managed__
#else
#define __global__
#define __host__
#define __device__
#define __shared__
#define __constant__
#define __managed__
#endif

#define __forceinline__ inline
#define __inline_hint__
#define __grid_constant__
#define __builtin_align__(n) __attribute__((aligned(n)))
#define __align__(n) __attribute__((aligned(n)))
#define __maxnreg__(n)
#define CUDARTAPI
#define CUDART_CB

/* Leaves no frame of its own, so that a finding names the caller's line. */
#define JC_INLINE static inline __attribute__((always_inline, unused))
#define JC_MEMBER inline __attribute__((always_inline))

#ifdef __cplusplus
#define JC_BEGIN_C extern "C" {
#define JC_END_C }
#define JC_DEFAULT(value) = value
#else
#define JC_BEGIN_C
#define JC_END_C
#define JC_DEFAULT(value)
#endif

#endif
