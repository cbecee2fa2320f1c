/* The functions of jc/math_special.h. Each is worked out in long double, whose spare digits and
 * range make simple methods accurate to the last place of a double. */
#include "cpu/include/jc/math_special.h"

#include <math.h>

#define REPLACEABLE __attribute__((weak))

static const long double pi = 3.14159265358979323846264338327950288L;
static const long double root_pi = 1.77245385090551602729816748334114518L;
static const long double root_two = 1.41421356237309504880168872420969808L;

/* Reduces the argument before multiplying by pi, so that whole numbers give exact zeros. */
static long double sine_of_half_turns(long double x)
{
    long double reduced = remainderl(x, 2);

    if (fabsl(reduced) > 0.5L)
        reduced = copysignl(1, reduced) - reduced;
    return reduced == 0 ? copysignl(0, x) : sinl(pi * reduced);
}

static long double cosine_of_half_turns(long double x)
{
    return sinl(pi * (0.5L - fabsl(remainderl(x, 2))));
}

/* exp(x^2) erfc(x), from the asymptotic series where erfc is about to underflow. */
static long double scaled_erfc(long double x)
{
    if (x < 50)
        return expl(x * x) * erfcl(x);

    long double term = 1;
    long double sum = 1;
    for (int k = 1; k < 10; k++) {
        term *= -(2 * k - 1) / (2 * x * x);
        sum += term;
    }
    return sum / (x * root_pi);
}

/* Newton's method on erf itself, for |y| <= 1/2. */
static long double central_inverse_erf(long double y)
{
    long double x = y * root_pi / 2;

    for (int step = 0; step < 5 && y != 0; step++)
        x -= (erfl(x) - y) * root_pi / 2 * expl(x * x);
    return x;
}

/* Newton's method on log(erfc), which is concave and so converges from any start; 0 <= y <= 1/2. */
static long double tail_inverse_erfc(long double y)
{
    if (y == 0)
        return INFINITY;

    long double x = sqrtl(-logl(y));
    for (int step = 0; step < 7; step++)
        x += logl(erfcl(x) / y) * scaled_erfc(x) * root_pi / 2;
    return x;
}

static long double inverse_erf(long double y)
{
    if (!(fabsl(y) <= 1))
        return NAN;
    if (fabsl(y) <= 0.5L)
        return central_inverse_erf(y);
    return copysignl(tail_inverse_erfc(1 - fabsl(y)), y);
}

static long double inverse_erfc(long double y)
{
    return y >= 0 && y < 0.5L ? tail_inverse_erfc(y) : inverse_erf(1 - y);
}

/* The power series has only positive terms, so it is accurate until the result overflows. */
static long double modified_bessel(int order, long double x)
{
    if (fabsl(x) > 720)
        return order ? copysignl(INFINITY, x) : INFINITY;

    long double term = order ? x / 2 : 1;
    long double sum = term;
    for (int k = 1; fabsl(term) > fabsl(sum) * 1e-20L; k++) {
        term *= x * x / (4.0L * k * (k + order));
        sum += term;
    }
    return order || !isnan(x) ? sum : x;
}

/* An infinite component decides a length even beside a NaN. */
static long double add_square(long double sum, long double x)
{
    return isinf(sum) || isinf(x) ? INFINITY : sum + x * x;
}

static long double length(long double a, long double b, long double c, long double d)
{
    return sqrtl(add_square(add_square(add_square(a * a, b), c), d));
}

#define BOTH_PRECISIONS(DEFINE, ...) DEFINE(double, , __VA_ARGS__) DEFINE(float, f, __VA_ARGS__)

#define UNARY(Real, suffix, name, value)                                                           \
    REPLACEABLE Real name##suffix(Real x)                                                          \
    {                                                                                              \
        return (Real)(value);                                                                      \
    }

BOTH_PRECISIONS(UNARY, cospi, cosine_of_half_turns(x))
BOTH_PRECISIONS(UNARY, cyl_bessel_i0, modified_bessel(0, x))
BOTH_PRECISIONS(UNARY, cyl_bessel_i1, modified_bessel(1, x))
BOTH_PRECISIONS(UNARY, erfcinv, inverse_erfc(x))
BOTH_PRECISIONS(UNARY, erfcx, scaled_erfc(x))
BOTH_PRECISIONS(UNARY, erfinv, inverse_erf(x))
BOTH_PRECISIONS(UNARY, normcdf, erfcl(-x / root_two) / 2)
BOTH_PRECISIONS(UNARY, normcdfinv, 0 - root_two * inverse_erfc(2.0L * x))
BOTH_PRECISIONS(UNARY, rcbrt, 1 / cbrtl(x))
BOTH_PRECISIONS(UNARY, rsqrt, 1 / sqrtl(x))
BOTH_PRECISIONS(UNARY, sinpi, sine_of_half_turns(x))

/* `finish` is empty for a length, and `1 /` for its reciprocal. */
#define LENGTHS(Real, suffix, name, finish)                                                        \
    REPLACEABLE Real name##3d##suffix(Real a, Real b, Real c)                                      \
    {                                                                                              \
        return (Real)(finish length(a, b, c, 0));                                                  \
    }                                                                                              \
    REPLACEABLE Real name##4d##suffix(Real a, Real b, Real c, Real d)                              \
    {                                                                                              \
        return (Real)(finish length(a, b, c, d));                                                  \
    }                                                                                              \
    REPLACEABLE Real name##suffix(int count, const Real *values)                                   \
    {                                                                                              \
        long double sum = 0;                                                                       \
        for (int i = 0; i < count; i++)                                                            \
            sum = add_square(sum, values[i]);                                                      \
        return (Real)(finish sqrtl(sum));                                                          \
    }

BOTH_PRECISIONS(LENGTHS, norm, )
BOTH_PRECISIONS(LENGTHS, rnorm, 1 /)

REPLACEABLE double rhypot(double a, double b)
{
    return (double)(1 / length(a, b, 0, 0));
}

REPLACEABLE float rhypotf(float a, float b)
{
    return (float)(1 / length(a, b, 0, 0));
}

REPLACEABLE void sincospi(double x, double *sine, double *cosine)
{
    *sine = (double)sine_of_half_turns(x);
    *cosine = (double)cosine_of_half_turns(x);
}

REPLACEABLE void sincospif(float x, float *sine, float *cosine)
{
    *sine = (float)sine_of_half_turns(x);
    *cosine = (float)cosine_of_half_turns(x);
}
