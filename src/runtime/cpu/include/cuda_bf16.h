/* nv_bfloat16 and nv_bfloat162: the upper half of a float. */
#ifndef JC_CUDA_BF16_H
#define JC_CUDA_BF16_H

#include "cuda_fp16.h"

typedef struct __attribute__((aligned(2))) {
    unsigned short x;
} __nv_bfloat16_raw;

typedef struct __attribute__((aligned(4))) {
    unsigned short x, y;
} __nv_bfloat162_raw;

#ifdef __cplusplus

#define JC_STEM bfloat16
#define JC_SCALAR __nv_bfloat16
#define JC_SCALAR_RAW __nv_bfloat16_raw
#define JC_PAIR __nv_bfloat162
#define JC_PAIR_RAW __nv_bfloat162_raw
#define JC_OTHER_SCALAR __half
#define JC_FRACTION JC_BFLOAT16_FRACTION
#include "jc/math_narrow_family.h"

inline __half::__half(const __nv_bfloat16 &other) : __half((float)other) {}
inline __nv_bfloat16::__nv_bfloat16(const __half &other) : __nv_bfloat16((float)other) {}

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)

#endif
#endif
