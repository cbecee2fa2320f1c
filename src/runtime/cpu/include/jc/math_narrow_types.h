/* Part of math_narrow_family.h: the two types, their conversions, and moving them about. */

/* The set of implicit conversions is nvcc's, so that the same overloads are chosen. */
struct __attribute__((aligned(2))) JC_SCALAR {
    JC_SCALAR() = default;
    constexpr JC_SCALAR(const JC_SCALAR_RAW &raw) : __x(raw.x) {}
    explicit JC_SCALAR(const JC_OTHER_SCALAR &other);

#define JC_FROM(Number, rounded)                                                                   \
    JC_SCALAR(Number value) : __x(rounded) {}

    JC_FROM(float, jc_narrow(value, JC_FRACTION))
    JC_FROM(double, jc_narrow(value, JC_FRACTION))
    JC_FROM(short, jc_narrow(value, JC_FRACTION))
    JC_FROM(unsigned short, jc_narrow(value, JC_FRACTION))
    JC_FROM(int, jc_narrow(value, JC_FRACTION))
    JC_FROM(unsigned, jc_narrow(value, JC_FRACTION))
    JC_FROM(long, jc_round_to_narrow(value, JC_FRACTION, JC_ROUND_rn))
    JC_FROM(unsigned long, jc_round_to_narrow(value, JC_FRACTION, JC_ROUND_rn))
    JC_FROM(long long, jc_round_to_narrow(value, JC_FRACTION, JC_ROUND_rn))
    JC_FROM(unsigned long long, jc_round_to_narrow(value, JC_FRACTION, JC_ROUND_rn))

#undef JC_FROM
#define JC_TO(Integer, name)                                                                       \
    operator Integer() const                                                                       \
    {                                                                                              \
        return (Integer)jc_round_to_##name((float)*this, JC_ROUND_rz, 0);                          \
    }

    operator float() const
    {
        return jc_widen(__x, JC_FRACTION);
    }
    constexpr operator bool() const
    {
        return (__x & ~JC_NARROW_SIGN) != 0;
    }
    JC_TO(char, char)
    JC_TO(signed char, char)
    JC_TO(unsigned char, uchar)
    JC_TO(short, short)
    JC_TO(unsigned short, ushort)
    JC_TO(int, int)
    JC_TO(unsigned, uint)
    JC_TO(long, ll)
    JC_TO(unsigned long, ull)
    JC_TO(long long, ll)
    JC_TO(unsigned long long, ull)

#undef JC_TO

    operator JC_SCALAR_RAW() const
    {
        return {__x};
    }
    operator JC_SCALAR_RAW() const volatile
    {
        return {__x};
    }

    JC_SCALAR &operator=(const JC_SCALAR_RAW &raw)
    {
        __x = raw.x;
        return *this;
    }

    /* A template, so that it loses every tie with the copy assignment. */
    template <class = void> void operator=(const volatile JC_SCALAR &other) volatile
    {
        __x = other.__x;
    }
    void operator=(const JC_SCALAR_RAW &raw) volatile
    {
        __x = raw.x;
    }

protected:
    /* libcu++ reaches it by this name. */
    unsigned short __x;
};

struct __attribute__((aligned(4))) JC_PAIR {
    JC_SCALAR x, y;

    JC_PAIR() = default;
    constexpr JC_PAIR(const JC_SCALAR &low, const JC_SCALAR &high) : x(low), y(high) {}
    JC_PAIR(const JC_PAIR_RAW &raw) : x(JC_SCALAR_RAW{raw.x}), y(JC_SCALAR_RAW{raw.y}) {}
    operator JC_PAIR_RAW() const { return {JC_SCALAR_RAW(x).x, JC_SCALAR_RAW(y).x}; }
};

inline JC_SCALAR JC_NAME(__ushort_as_, )(unsigned short bits)
{
    return JC_SCALAR_RAW{bits};
}
inline JC_SCALAR JC_NAME(__short_as_, )(short bits)
{
    return JC_SCALAR_RAW{(unsigned short)bits};
}
inline unsigned short JC_NAME(__, _as_ushort)(JC_SCALAR a)
{
    return JC_SCALAR_RAW(a).x;
}
inline short JC_NAME(__, _as_short)(JC_SCALAR a)
{
    return (short)JC_SCALAR_RAW(a).x;
}

inline JC_SCALAR JC_NAME(__float2, )(float a)
{
    return a;
}
inline JC_SCALAR JC_NAME(__float2, _rn)(float a)
{
    return a;
}
inline JC_SCALAR JC_NAME(__double2, )(double a)
{
    return a;
}
inline float JC_NAME(__, 2float)(JC_SCALAR a)
{
    return a;
}
inline signed char JC_NAME(__, 2char_rz)(JC_SCALAR a)
{
    return a;
}
inline unsigned char JC_NAME(__, 2uchar_rz)(JC_SCALAR a)
{
    return a;
}

#define JC_ROUND_FROM(name, Number, mode)                                                          \
    inline JC_SCALAR JC_NAME(__##name##2, _##mode)(Number a)                                       \
    {                                                                                              \
        return JC_SCALAR_RAW{jc_round_to_narrow(a, JC_FRACTION, JC_ROUND_##mode)};                 \
    }

#define JC_ROUND_BOTH_WAYS(name, Integer, mode)                                                    \
    JC_ROUND_FROM(name, Integer, mode)                                                             \
    inline Integer JC_NAME(__, 2##name##_##mode)(JC_SCALAR a)                                      \
    {                                                                                              \
        return jc_round_to_##name((float)a, JC_ROUND_##mode, 0);                                   \
    }

#define JC_INTEGER_CONVERSIONS(name, Integer)                                                      \
    JC_ROUND_BOTH_WAYS(name, Integer, rn)                                                          \
    JC_ROUND_BOTH_WAYS(name, Integer, rz)                                                          \
    JC_ROUND_BOTH_WAYS(name, Integer, ru)                                                          \
    JC_ROUND_BOTH_WAYS(name, Integer, rd)

JC_ROUND_FROM(float, float, rz)
JC_ROUND_FROM(float, float, ru)
JC_ROUND_FROM(float, float, rd)
JC_INTEGER_CONVERSIONS(short, short)
JC_INTEGER_CONVERSIONS(ushort, unsigned short)
JC_INTEGER_CONVERSIONS(int, int)
JC_INTEGER_CONVERSIONS(uint, unsigned)
JC_INTEGER_CONVERSIONS(ll, long long)
JC_INTEGER_CONVERSIONS(ull, unsigned long long)

#undef JC_INTEGER_CONVERSIONS
#undef JC_ROUND_BOTH_WAYS
#undef JC_ROUND_FROM

inline JC_PAIR JC_NAME(make_, 2)(JC_SCALAR low, JC_SCALAR high)
{
    return {low, high};
}
inline JC_PAIR JC_NAME(__halves2, 2)(JC_SCALAR low, JC_SCALAR high)
{
    return {low, high};
}
inline JC_PAIR JC_JOIN_EXPANDED(JC_NAME(__, 2), JC_STEM, 2)(JC_SCALAR a)
{
    return {a, a};
}
inline JC_PAIR JC_NAME(__float2, 2_rn)(float a)
{
    return {a, a};
}
inline JC_PAIR JC_NAME(__floats2, 2_rn)(float low, float high)
{
    return {low, high};
}
inline JC_PAIR JC_NAME(__float22, 2_rn)(float2 a)
{
    return {a.x, a.y};
}
inline float2 JC_NAME(__, 22float2)(JC_PAIR a)
{
    return {a.x, a.y};
}
inline float __low2float(JC_PAIR a)
{
    return a.x;
}
inline float __high2float(JC_PAIR a)
{
    return a.y;
}
inline JC_SCALAR JC_NAME(__low2, )(JC_PAIR a)
{
    return a.x;
}
inline JC_SCALAR JC_NAME(__high2, )(JC_PAIR a)
{
    return a.y;
}
inline JC_PAIR JC_NAME(__low2, 2)(JC_PAIR a)
{
    return {a.x, a.x};
}
inline JC_PAIR JC_NAME(__high2, 2)(JC_PAIR a)
{
    return {a.y, a.y};
}
inline JC_PAIR JC_NAME(__lows2, 2)(JC_PAIR a, JC_PAIR b)
{
    return {a.x, b.x};
}
inline JC_PAIR JC_NAME(__highs2, 2)(JC_PAIR a, JC_PAIR b)
{
    return {a.y, b.y};
}
inline JC_PAIR __lowhigh2highlow(JC_PAIR a)
{
    return {a.y, a.x};
}

#ifdef __CUDACC__

#define JC_SHUFFLE_AS_WORD(name, Operand)                                                          \
    inline JC_PAIR name(unsigned mask, JC_PAIR value, Operand operand, int width = 32)             \
    {                                                                                              \
        unsigned word = __builtin_bit_cast(unsigned, value);                                       \
        return __builtin_bit_cast(JC_PAIR, name(mask, word, operand, width));                      \
    }                                                                                              \
    inline JC_SCALAR name(unsigned mask, JC_SCALAR value, Operand operand, int width = 32)         \
    {                                                                                              \
        return name(mask, JC_PAIR(value, value), operand, width).x;                                \
    }

JC_SHUFFLE_AS_WORD(__shfl_sync, int)
JC_SHUFFLE_AS_WORD(__shfl_up_sync, unsigned)
JC_SHUFFLE_AS_WORD(__shfl_down_sync, unsigned)
JC_SHUFFLE_AS_WORD(__shfl_xor_sync, int)

#undef JC_SHUFFLE_AS_WORD

#endif
