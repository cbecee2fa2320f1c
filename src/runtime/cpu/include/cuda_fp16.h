/* half and half2: IEEE 16-bit floating point. */
#ifndef JC_CUDA_FP16_H
#define JC_CUDA_FP16_H

#include "cuda_runtime.h"

typedef struct __attribute__((aligned(2))) {
    unsigned short x;
} __half_raw;

typedef struct __attribute__((aligned(4))) {
    unsigned short x, y;
} __half2_raw;

#ifdef __cplusplus

struct __half;
struct __nv_bfloat16;

#define JC_STEM half
#define JC_SCALAR __half
#define JC_SCALAR_RAW __half_raw
#define JC_PAIR __half2
#define JC_PAIR_RAW __half2_raw
#define JC_OTHER_SCALAR __nv_bfloat16
#define JC_FRACTION JC_HALF_FRACTION
#include "jc/math_narrow_family.h"

typedef __half half, nv_half, __nv_half;
typedef __half2 half2, nv_half2, __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)

#endif
#endif
