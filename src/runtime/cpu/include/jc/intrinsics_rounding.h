/* Conversions and arithmetic with the rounding mode in the name: _rn, _rz, _ru and _rd. */
#ifndef JC_INTRINSICS_ROUNDING_H
#define JC_INTRINSICS_ROUNDING_H

#include "math_rounding.h"

/* Defines the three directed forms of `name`; `value` may use `mode`. */
#define JC_DIRECTED(Result, name, parameters, value)                                               \
    JC_IN_MODE(rz, Result, name, parameters, value)                                                \
    JC_IN_MODE(ru, Result, name, parameters, value)                                                \
    JC_IN_MODE(rd, Result, name, parameters, value)

#define JC_IN_MODE(suffix, Result, name, parameters, value)                                        \
    static inline Result name##_##suffix parameters                                                \
    {                                                                                              \
        const jc_rounding mode = JC_ROUND_##suffix;                                                \
        return (void)mode, value;                                                                  \
    }

#define JC_ALL_MODES(Result, name, parameters, nearest, directed)                                  \
    JC_IN_MODE(rn, Result, name, parameters, nearest)                                              \
    JC_DIRECTED(Result, name, parameters, directed)

#define JC_TO_INTEGER(Real, name, Integer)                                                         \
    JC_ALL_MODES(Integer, __##Real##2##name, (Real x), jc_round_to_##name(x, mode, sizeof x == 8), \
                 jc_round_to_##name(x, mode, sizeof x == 8))

#define JC_TO_REAL(name, From, Real)                                                               \
    JC_ALL_MODES(Real, __##name##2##Real, (From x), (Real)x, jc_round_to_##Real(x, mode))

JC_TO_INTEGER(float, int, int)
JC_TO_INTEGER(float, uint, unsigned)
JC_TO_INTEGER(float, ll, long long)
JC_TO_INTEGER(float, ull, unsigned long long)
JC_TO_INTEGER(double, int, int)
JC_TO_INTEGER(double, uint, unsigned)
JC_TO_INTEGER(double, ll, long long)
JC_TO_INTEGER(double, ull, unsigned long long)

JC_TO_REAL(int, int, float)
JC_TO_REAL(uint, unsigned, float)
JC_TO_REAL(ll, long long, float)
JC_TO_REAL(ull, unsigned long long, float)
JC_TO_REAL(double, double, float)
JC_TO_REAL(ll, long long, double)
JC_TO_REAL(ull, unsigned long long, double)
JC_IN_MODE(rn, double, __int2double, (int x), x)
JC_IN_MODE(rn, double, __uint2double, (unsigned x), x)

/* Hides a value from the optimiser: these intrinsics are never merged into a multiply-add. */
template <class Real> static inline Real jc_unfused(Real x)
{
#ifdef __x86_64__
    __asm__("" : "+x"(x));
#else
    __asm__("" : "+w"(x));
#endif
    return x;
}

#define JC_ARITHMETIC(Real, letter, suffix)                                                        \
    JC_ALL_MODES(Real, __##letter##add, (Real a, Real b), jc_unfused(a) + jc_unfused(b),           \
                 jc_operate_##Real(JC_ADD, mode, a, b, 0))                                         \
    JC_ALL_MODES(Real, __##letter##sub, (Real a, Real b), jc_unfused(a) - jc_unfused(b),           \
                 jc_operate_##Real(JC_SUBTRACT, mode, a, b, 0))                                    \
    JC_ALL_MODES(Real, __##letter##mul, (Real a, Real b), jc_unfused(a *b),                        \
                 jc_operate_##Real(JC_MULTIPLY, mode, a, b, 0))                                    \
    JC_ALL_MODES(Real, __##letter##div, (Real a, Real b), a / b,                                   \
                 jc_operate_##Real(JC_DIVIDE, mode, a, b, 0))                                      \
    JC_ALL_MODES(Real, __##letter##rcp, (Real a), 1 / a,                                           \
                 jc_operate_##Real(JC_DIVIDE, mode, 1, a, 0))                                      \
    JC_ALL_MODES(Real, __##letter##sqrt, (Real a), __builtin_sqrt##suffix(a),                      \
                 jc_operate_##Real(JC_ROOT, mode, a, 0, 0))                                        \
    JC_ALL_MODES(Real, __fma##suffix, (Real a, Real b, Real c), __builtin_fma##suffix(a, b, c),    \
                 jc_operate_##Real(JC_MULTIPLY_ADD, mode, a, b, c))

JC_ARITHMETIC(float, f, f)
JC_ARITHMETIC(double, d, )
JC_ALL_MODES(float, __fmaf_ieee, (float a, float b, float c), __builtin_fmaf(a, b, c),
             jc_operate_float(JC_MULTIPLY_ADD, mode, a, b, c))
JC_IN_MODE(rn, float, __frsqrt, (float a), (float)(1 / __builtin_sqrt(a)))

#undef JC_ARITHMETIC
#undef JC_TO_REAL
#undef JC_TO_INTEGER
#undef JC_ALL_MODES
#undef JC_IN_MODE
#undef JC_DIRECTED

#endif
