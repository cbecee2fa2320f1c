/* Part of math_narrow_family.h: arithmetic, comparisons, maths, operators and atomics. A double has
 * enough digits that rounding its result once more gives the correctly rounded answer. */

/* Each defines a function of one number, and its twin that works on both halves of a pair. */
#define JC_UNARY(name, pair_name, value)                                                           \
    inline JC_SCALAR name(JC_SCALAR operand)                                                       \
    {                                                                                              \
        double a = (float)operand;                                                                 \
        return value;                                                                              \
    }                                                                                              \
    inline JC_PAIR pair_name(JC_PAIR a)                                                            \
    {                                                                                              \
        return {name(a.x), name(a.y)};                                                             \
    }

#define JC_BINARY(name, pair_name, value)                                                          \
    inline JC_SCALAR name(JC_SCALAR left, JC_SCALAR right)                                         \
    {                                                                                              \
        double a = (float)left;                                                                    \
        double b = (float)right;                                                                   \
        return value;                                                                              \
    }                                                                                              \
    inline JC_PAIR pair_name(JC_PAIR a, JC_PAIR b)                                                 \
    {                                                                                              \
        return {name(a.x, b.x), name(a.y, b.y)};                                                   \
    }

#define JC_TERNARY(name, pair_name, value)                                                         \
    inline JC_SCALAR name(JC_SCALAR a, JC_SCALAR b, JC_SCALAR c)                                   \
    {                                                                                              \
        return value;                                                                              \
    }                                                                                              \
    inline JC_PAIR pair_name(JC_PAIR a, JC_PAIR b, JC_PAIR c)                                      \
    {                                                                                              \
        return {name(a.x, b.x, c.x), name(a.y, b.y, c.y)};                                         \
    }

/* NaN saturates to 0. */
inline JC_SCALAR jc_saturate(JC_SCALAR a)
{
    float wide = a;

    return wide >= 1 ? 1 : wide > 0 ? wide : 0;
}

#define JC_ARITHMETIC(name, sign)                                                                  \
    JC_BINARY(name, name##2, a sign b)                                                             \
    JC_BINARY(name##_rn, name##2_rn, a sign b)                                                     \
    JC_BINARY(name##_sat, name##2_sat, jc_saturate(JC_SCALAR(a sign b)))

JC_ARITHMETIC(__hadd, +)
JC_ARITHMETIC(__hsub, -)
JC_ARITHMETIC(__hmul, *)
JC_BINARY(__hdiv, __h2div, a / b)

/* +0 counts as greater than -0. */
JC_BINARY(__hmax, __hmax2, a > b || b != b || (a == b && !__builtin_signbit(a)) ? a : b)
JC_BINARY(__hmin, __hmin2, a < b || b != b || (a == b && __builtin_signbit(a)) ? a : b)
JC_BINARY(__hmax_nan, __hmax2_nan, a != a || b != b ? JC_SCALAR(NAN) : __hmax(left, right))
JC_BINARY(__hmin_nan, __hmin2_nan, a != a || b != b ? JC_SCALAR(NAN) : __hmin(left, right))

JC_TERNARY(__hfma, __hfma2, JC_SCALAR_RAW{jc_narrow_fma((float)a, (float)b, (float)c, JC_FRACTION)})
JC_TERNARY(__hfma_sat, __hfma2_sat, jc_saturate(__hfma(a, b, c)))
JC_TERNARY(__hfma_relu, __hfma2_relu, __hmax_nan(__hfma(a, b, c), JC_SCALAR(0)))

JC_UNARY(__habs, __habs2, fabs(a))
JC_UNARY(__hneg, __hneg2, -a)
JC_UNARY(hceil, h2ceil, ceil(a))
JC_UNARY(hcos, h2cos, cos(a))
JC_UNARY(hexp, h2exp, exp(a))
JC_UNARY(hexp10, h2exp10, pow(10.0, a))
JC_UNARY(hexp2, h2exp2, exp2(a))
JC_UNARY(hfloor, h2floor, floor(a))
JC_UNARY(hlog, h2log, log(a))
JC_UNARY(hlog10, h2log10, log10(a))
JC_UNARY(hlog2, h2log2, log2(a))
JC_UNARY(hrcp, h2rcp, 1 / a)
JC_UNARY(hrint, h2rint, rint(a))
JC_UNARY(hrsqrt, h2rsqrt, 1 / sqrt(a))
JC_UNARY(hsin, h2sin, sin(a))
JC_UNARY(hsqrt, h2sqrt, sqrt(a))
JC_UNARY(htanh, h2tanh, tanh(a))
JC_UNARY(htanh_approx, h2tanh_approx, tanh(a))
JC_UNARY(htrunc, h2trunc, trunc(a))

#undef JC_ARITHMETIC
#undef JC_TERNARY
#undef JC_BINARY
#undef JC_UNARY

/* a * b + c, with each pair as a complex number. */
inline JC_PAIR __hcmadd(JC_PAIR a, JC_PAIR b, JC_PAIR c)
{
    return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)),
            __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

/* Pairs compare to a pair of 0 and 1, to a mask, or to whether both halves hold. */
#define JC_COMPARISON(name, holds)                                                                 \
    inline bool __h##name(JC_SCALAR left, JC_SCALAR right)                                         \
    {                                                                                              \
        float a = left;                                                                            \
        float b = right;                                                                           \
        return holds;                                                                              \
    }                                                                                              \
    inline JC_PAIR __h##name##2(JC_PAIR a, JC_PAIR b)                                              \
    {                                                                                              \
        return {(int)__h##name(a.x, b.x), (int)__h##name(a.y, b.y)};                               \
    }                                                                                              \
    inline unsigned __h##name##2_mask(JC_PAIR a, JC_PAIR b)                                        \
    {                                                                                              \
        return __h##name(a.x, b.x) * 0xffffu | __h##name(a.y, b.y) * 0xffff0000u;                  \
    }                                                                                              \
    inline bool __hb##name##2(JC_PAIR a, JC_PAIR b)                                                \
    {                                                                                              \
        return __h##name(a.x, b.x) && __h##name(a.y, b.y);                                         \
    }

/* The form that ends in u also holds when an operand is NaN. */
#define JC_COMPARISONS(name, holds, sign, pair_name)                                               \
    JC_COMPARISON(name, holds)                                                                     \
    JC_COMPARISON(name##u, __builtin_isunordered(a, b) || (holds))                                 \
    inline bool operator sign(const JC_SCALAR &a, const JC_SCALAR &b)                              \
    {                                                                                              \
        return (float)a sign(float) b;                                                             \
    }                                                                                              \
    inline bool operator sign(const JC_PAIR &a, const JC_PAIR &b)                                  \
    {                                                                                              \
        return pair_name(a, b);                                                                    \
    }

JC_COMPARISONS(eq, a == b, ==, __hbeq2)
JC_COMPARISONS(ne, __builtin_islessgreater(a, b), !=, __hbneu2)
JC_COMPARISONS(lt, a < b, <, __hblt2)
JC_COMPARISONS(le, a <= b, <=, __hble2)
JC_COMPARISONS(gt, a > b, >, __hbgt2)
JC_COMPARISONS(ge, a >= b, >=, __hbge2)

#undef JC_COMPARISONS
#undef JC_COMPARISON

inline bool __hisnan(JC_SCALAR a)
{
    return a != a;
}
inline JC_PAIR __hisnan2(JC_PAIR a)
{
    return __hneu2(a, a);
}
inline int __hisinf(JC_SCALAR a)
{
    return __builtin_isinf_sign((float)a);
}

#define JC_OPERATOR(Type, sign, function)                                                          \
    inline Type operator sign(const Type &a, const Type &b)                                        \
    {                                                                                              \
        return function(a, b);                                                                     \
    }                                                                                              \
    inline Type &operator sign##=(Type &a, const Type &b)                                          \
    {                                                                                              \
        return a = function(a, b);                                                                 \
    }

#define JC_STEP(Type, sign, step)                                                                  \
    inline Type &operator sign(Type &a)                                                            \
    {                                                                                              \
        return a += step;                                                                          \
    }                                                                                              \
    inline Type operator sign(Type &a, int)                                                        \
    {                                                                                              \
        Type before = a;                                                                           \
        sign a;                                                                                    \
        return before;                                                                             \
    }

/* The addition is built from a compare-and-swap of all the bits. */
#define JC_ATOMIC_ADD(Type, Bits)                                                                  \
    inline Type atomicAdd(Type *address, Type value)                                               \
    {                                                                                              \
        Bits seen = __atomic_load_n((Bits *)address, __ATOMIC_RELAXED);                            \
        while (!__atomic_compare_exchange_n(                                                       \
            (Bits *)address, &seen,                                                                \
            __builtin_bit_cast(Bits, __builtin_bit_cast(Type, seen) + value), false,               \
            __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {                                                 \
        }                                                                                          \
        return __builtin_bit_cast(Type, seen);                                                     \
    }

#define JC_OPERATORS(Type, two, divide, one, Bits)                                                 \
    JC_OPERATOR(Type, +, __hadd##two)                                                              \
    JC_OPERATOR(Type, -, __hsub##two)                                                              \
    JC_OPERATOR(Type, *, __hmul##two)                                                              \
    JC_OPERATOR(Type, /, divide)                                                                   \
    inline Type operator+(const Type &a)                                                           \
    {                                                                                              \
        return a;                                                                                  \
    }                                                                                              \
    inline Type operator-(const Type &a)                                                           \
    {                                                                                              \
        return __hneg##two(a);                                                                     \
    }                                                                                              \
    JC_STEP(Type, ++, one)                                                                         \
    JC_STEP(Type, --, -one)                                                                        \
    JC_ATOMIC_ADD(Type, Bits)

JC_OPERATORS(JC_SCALAR, , __hdiv, JC_SCALAR(1), unsigned short)
JC_OPERATORS(JC_PAIR, 2, __h2div, JC_PAIR(1, 1), unsigned)

#undef JC_OPERATORS
#undef JC_ATOMIC_ADD
#undef JC_STEP
#undef JC_OPERATOR
