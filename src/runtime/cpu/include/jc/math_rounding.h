/* Rounding in a named direction, for the intrinsics and the 16-bit types. Valid as C and C++. */
#ifndef JC_MATH_ROUNDING_H
#define JC_MATH_ROUNDING_H

/* Named after the intrinsics' suffixes: nearest even, towards zero, up, down. */
enum jc_rounding { JC_ROUND_rn, JC_ROUND_rz, JC_ROUND_ru, JC_ROUND_rd };

enum jc_operation { JC_ADD, JC_SUBTRACT, JC_MULTIPLY, JC_DIVIDE, JC_ROOT, JC_MULTIPLY_ADD };

#ifdef __cplusplus
extern "C" {
#endif

/* One IEEE operation, rounded once. Operands that it does not take are ignored. */
__attribute__((const)) float jc_operate_float(enum jc_operation operation, enum jc_rounding mode,
                                              float a, float b, float c);
__attribute__((const)) double jc_operate_double(enum jc_operation operation, enum jc_rounding mode,
                                                double a, double b, double c);

/* A long double holds every double and every 64-bit integer exactly. */
__attribute__((const)) float jc_round_to_float(long double x, enum jc_rounding mode);
__attribute__((const)) double jc_round_to_double(long double x, enum jc_rounding mode);

/* The bits of a 16-bit number with that many fraction bits (see math_narrow.h). */
__attribute__((const)) unsigned short jc_round_to_narrow(long double x, int fraction_bits,
                                                         enum jc_rounding mode);

#ifdef __cplusplus
}
#endif

/* Towards zero is left to the cast that follows. */
static inline double jc_round_for_cast(double x, enum jc_rounding mode)
{
    switch (mode) {
    case JC_ROUND_rn:
        return __builtin_rint(x);
    case JC_ROUND_ru:
        return __builtin_ceil(x);
    case JC_ROUND_rd:
        return __builtin_floor(x);
    default:
        return x;
    }
}

/* Conversions to integers saturate, as a GPU's do. NaN gives 0, or the top bit alone where either
 * type has 64 bits. */
#define JC_SATURATING_CAST(name, Integer, least, greatest)                                         \
    static inline Integer jc_round_to_##name(double x, enum jc_rounding mode, int from_double)     \
    {                                                                                              \
        if (x != x)                                                                                \
            return from_double || sizeof(Integer) == 8                                             \
                       ? (Integer)(1ull << (8 * sizeof(Integer) - 1))                              \
                       : 0;                                                                        \
        x = jc_round_for_cast(x, mode);                                                            \
        return x <= (double)(least) ? (least) : x >= (double)(greatest) ? (greatest) : (Integer)x; \
    }

JC_SATURATING_CAST(char, signed char, -128, 127)
JC_SATURATING_CAST(uchar, unsigned char, 0, 255)
JC_SATURATING_CAST(short, short, -32768, 32767)
JC_SATURATING_CAST(ushort, unsigned short, 0, 65535)
JC_SATURATING_CAST(int, int, -__INT_MAX__ - 1, __INT_MAX__)
JC_SATURATING_CAST(uint, unsigned, 0, ~0u)
JC_SATURATING_CAST(ll, long long, -__LONG_LONG_MAX__ - 1, __LONG_LONG_MAX__)
JC_SATURATING_CAST(ull, unsigned long long, 0, ~0ull)

#undef JC_SATURATING_CAST

#endif
