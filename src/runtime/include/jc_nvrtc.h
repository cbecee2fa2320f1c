/* NVRTC has no C library. This is what kernels commonly take from its headers. */
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long int64_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t, ushort;
typedef unsigned uint32_t, uint;
typedef unsigned long uint64_t, uintptr_t, ulong;

#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295U
#define FLT_MAX 0x1.fffffep127F
#define FLT_MIN 0x1p-126F
#define FLT_EPSILON 0x1p-23F
#define DBL_MAX 0x1.fffffffffffffp1023
#define INFINITY __int_as_float(0x7f800000)
#define M_PI 3.14159265358979323846
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
#define M_2_SQRTPI 1.12837916709551257390

/*
 * For arguments of mixed types, C++'s library has templates, and NVRTC picks another overload: it
 * would work out pow(x, 2) as a float. So such a call must not build here.
 */
#define JC_NOT_MIXED(name) template <class A, class B> __device__ void name(A, B) = delete;
JC_NOT_MIXED(atan2)
JC_NOT_MIXED(copysign)
JC_NOT_MIXED(fdim)
JC_NOT_MIXED(fmax)
JC_NOT_MIXED(fmin)
JC_NOT_MIXED(fmod)
JC_NOT_MIXED(hypot)
JC_NOT_MIXED(nextafter)
JC_NOT_MIXED(remainder)
template <class A, class B, class C> __device__ void fma(A, B, C) = delete;

template <class T> __device__ inline T jc_pow(T x, T y) = delete;
template <> __device__ inline float jc_pow(float x, float y)
{
    return powf(x, y);
}
template <> __device__ inline double jc_pow(double x, double y)
{
    return pow(x, y);
}
#define pow(x, y) jc_pow(x, y)
