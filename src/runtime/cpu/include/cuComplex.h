/* Complex numbers in single and double precision. Valid as C and C++. */
#ifndef JC_CUCOMPLEX_H
#define JC_CUCOMPLEX_H

#include "vector_types.h"

#include <math.h>

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

/* `f` is the suffix that single-precision names carry. */
#define JC_COMPLEX_FUNCTIONS(Complex, Real, f)                                                     \
    static __inline__ Complex make_##Complex(Real real, Real imaginary)                            \
    {                                                                                              \
        Complex made = {real, imaginary};                                                          \
        return made;                                                                               \
    }                                                                                              \
    static __inline__ Real cuCreal##f(Complex a)                                                   \
    {                                                                                              \
        return a.x;                                                                                \
    }                                                                                              \
    static __inline__ Real cuCimag##f(Complex a)                                                   \
    {                                                                                              \
        return a.y;                                                                                \
    }                                                                                              \
    static __inline__ Real cuCabs##f(Complex a)                                                    \
    {                                                                                              \
        return hypot##f(a.x, a.y);                                                                 \
    }                                                                                              \
    static __inline__ Complex cuConj##f(Complex a)                                                 \
    {                                                                                              \
        return make_##Complex(a.x, -a.y);                                                          \
    }                                                                                              \
    static __inline__ Complex cuCadd##f(Complex a, Complex b)                                      \
    {                                                                                              \
        return make_##Complex(a.x + b.x, a.y + b.y);                                               \
    }                                                                                              \
    static __inline__ Complex cuCsub##f(Complex a, Complex b)                                      \
    {                                                                                              \
        return make_##Complex(a.x - b.x, a.y - b.y);                                               \
    }                                                                                              \
    static __inline__ Complex cuCmul##f(Complex a, Complex b)                                      \
    {                                                                                              \
        return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                       \
    }                                                                                              \
    static __inline__ Complex cuCfma##f(Complex a, Complex b, Complex c)                           \
    {                                                                                              \
        return cuCadd##f(cuCmul##f(a, b), c);                                                      \
    }                                                                                              \
    static __inline__ Complex cuCdiv##f(Complex a, Complex b)                                      \
    {                                                                                              \
        /* The wider type keeps the squares from overflowing. */                                   \
        long double real = b.x;                                                                    \
        long double imaginary = b.y;                                                               \
        long double square = real * real + imaginary * imaginary;                                  \
        return make_##Complex((Real)((a.x * real + a.y * imaginary) / square),                     \
                              (Real)((a.y * real - a.x * imaginary) / square));                    \
    }

JC_COMPLEX_FUNCTIONS(cuFloatComplex, float, f)
JC_COMPLEX_FUNCTIONS(cuDoubleComplex, double, )

#undef JC_COMPLEX_FUNCTIONS

static __inline__ cuComplex make_cuComplex(float real, float imaginary)
{
    return make_cuFloatComplex(real, imaginary);
}

static __inline__ cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a)
{
    return make_cuDoubleComplex(a.x, a.y);
}

static __inline__ cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a)
{
    return make_cuFloatComplex((float)a.x, (float)a.y);
}

#endif
