/* What CUDA adds to <math.h>: min and max, the fast intrinsics, and float overloads. */
#ifndef JC_MATH_H
#define JC_MATH_H

#include "math_special.h"

#include <math.h>
#include <stdlib.h>

/* Plain overloads, as nvcc's are: templates would be ambiguous under `using namespace std`. */
#define JC_MIN_MAX(least, greatest, Result, Left, Right)                                           \
    static inline Result least(Left a, Right b)                                                    \
    {                                                                                              \
        return (Result)a < (Result)b ? (Result)a : (Result)b;                                      \
    }                                                                                              \
    static inline Result greatest(Left a, Right b)                                                 \
    {                                                                                              \
        return (Result)a > (Result)b ? (Result)a : (Result)b;                                      \
    }

#define JC_INTEGER_MIN_MAX(Signed)                                                                 \
    JC_MIN_MAX(min, max, Signed, Signed, Signed)                                                   \
    JC_MIN_MAX(min, max, unsigned Signed, unsigned Signed, unsigned Signed)                        \
    JC_MIN_MAX(min, max, unsigned Signed, Signed, unsigned Signed)                                 \
    JC_MIN_MAX(min, max, unsigned Signed, unsigned Signed, Signed)

JC_INTEGER_MIN_MAX(int)
JC_INTEGER_MIN_MAX(long)
JC_INTEGER_MIN_MAX(long long)
JC_MIN_MAX(umin, umax, unsigned, unsigned, unsigned)
JC_MIN_MAX(llmin, llmax, long long, long long, long long)
JC_MIN_MAX(ullmin, ullmax, unsigned long long, unsigned long long, unsigned long long)

/* A NaN operand loses, and +0 counts as greater than -0. */
#define JC_REAL_MIN_MAX(Result, Left, Right)                                                       \
    static inline Result min(Left a, Right b)                                                      \
    {                                                                                              \
        return a < b || b != b || (a == b && __builtin_signbit(a)) ? a : b;                        \
    }                                                                                              \
    static inline Result max(Left a, Right b)                                                      \
    {                                                                                              \
        return a > b || b != b || (a == b && !__builtin_signbit(a)) ? a : b;                       \
    }

JC_REAL_MIN_MAX(float, float, float)
JC_REAL_MIN_MAX(double, double, double)
JC_REAL_MIN_MAX(double, float, double)
JC_REAL_MIN_MAX(double, double, float)

#undef JC_REAL_MIN_MAX
#undef JC_INTEGER_MIN_MAX
#undef JC_MIN_MAX

#define JC_FLOAT_OVERLOAD(name)                                                                    \
    static inline float name(float x)                                                              \
    {                                                                                              \
        return name##f(x);                                                                         \
    }

JC_FLOAT_OVERLOAD(cospi)
JC_FLOAT_OVERLOAD(cyl_bessel_i0)
JC_FLOAT_OVERLOAD(cyl_bessel_i1)
JC_FLOAT_OVERLOAD(erfcinv)
JC_FLOAT_OVERLOAD(erfcx)
JC_FLOAT_OVERLOAD(erfinv)
JC_FLOAT_OVERLOAD(exp10)
JC_FLOAT_OVERLOAD(j0)
JC_FLOAT_OVERLOAD(j1)
JC_FLOAT_OVERLOAD(normcdf)
JC_FLOAT_OVERLOAD(normcdfinv)
JC_FLOAT_OVERLOAD(rcbrt)
JC_FLOAT_OVERLOAD(rsqrt)
JC_FLOAT_OVERLOAD(sinpi)
JC_FLOAT_OVERLOAD(y0)
JC_FLOAT_OVERLOAD(y1)

#undef JC_FLOAT_OVERLOAD

static inline float jn(int order, float x)
{
    return jnf(order, x);
}
static inline float yn(int order, float x)
{
    return ynf(order, x);
}
static inline void sincos(float x, float *sine, float *cosine)
{
    sincosf(x, sine, cosine);
}
static inline void sincospi(float x, float *sine, float *cosine)
{
    sincospif(x, sine, cosine);
}
static inline float fdividef(float x, float y)
{
    return x / y;
}
static inline double fdivide(double x, double y)
{
    return x / y;
}

/* glibc declares most of these names without defining them, hence the linkage and noexcept. Each
 * goes through base 2 where the hardware does, which gives the same errors and special cases. */
extern "C" {

/* Hot in N-body kernels. gnu_inline still lets a program define its own. */
extern inline __attribute__((gnu_inline)) float rsqrtf(float x) noexcept
{
    return (float)(1.0 / __builtin_sqrt(x));
}

inline float __sinf(float x) noexcept
{
    return sinf(x);
}
inline float __cosf(float x) noexcept
{
    return cosf(x);
}
inline float __tanf(float x) noexcept
{
    return tanf(x);
}
inline float __tanhf(float x) noexcept
{
    return tanhf(x);
}
inline float __expf(float x) noexcept
{
    return exp2f(x * (float)M_LOG2E);
}
inline float __exp10f(float x) noexcept
{
    return exp2f(x * (float)(M_LN10 / M_LN2));
}
inline float __log2f(float x) noexcept
{
    return log2f(x);
}
inline float __logf(float x) noexcept
{
    return log2f(x) * (float)M_LN2;
}
inline float __log10f(float x) noexcept
{
    return log2f(x) * (float)(M_LN2 / M_LN10);
}
inline float __powf(float x, float y) noexcept
{
    return exp2f(y * log2f(x));
}

inline void __sincosf(float x, float *sine, float *cosine) noexcept
{
    *sine = sinf(x);
    *cosine = cosf(x);
}

/* The hardware multiplies by a reciprocal, which is zero for a divisor above 2^126. */
inline float __fdividef(float x, float y) noexcept
{
    return fabsf(y) > 1 / __FLT_MIN__ ? x * copysignf(0, y) : x / y;
}

/* NaN becomes 0. */
inline float __saturatef(float x) noexcept
{
    return x >= 1 ? 1 : x > 0 ? x : 0;
}
}

#endif
