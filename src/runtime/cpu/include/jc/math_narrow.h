/* The two 16-bit floating-point formats as bits, told apart by their number of fraction bits.
 * Valid as C and C++. */
#ifndef JC_MATH_NARROW_H
#define JC_MATH_NARROW_H

enum {
    JC_HALF_FRACTION = 10,
    JC_BFLOAT16_FRACTION = 7,
    JC_NARROW_SIGN = 0x8000,
    JC_NARROW_NAN = 0x7fff /* the only NaN that a GPU makes */
};

static inline unsigned long long jc_double_bits(double x)
{
    unsigned long long bits;

    __builtin_memcpy(&bits, &x, sizeof bits);
    return bits;
}

/* For exponents of normal doubles. */
static inline double jc_power_of_two(int exponent)
{
    unsigned long long bits = (unsigned long long)(1023 + exponent) << 52;
    double x;

    __builtin_memcpy(&x, &bits, sizeof x);
    return x;
}

static inline float jc_widen(unsigned short narrow, int fraction_bits)
{
    unsigned magnitude = narrow & 0x7fffu;
    unsigned bits = magnitude << 16;
    float x;

    if (fraction_bits == JC_HALF_FRACTION) {
        if (magnitude < 0x400) {
            x = (float)magnitude / (1 << 24);
            return narrow & JC_NARROW_SIGN ? -x : x;
        }
        bits = (magnitude << 13) + (magnitude < 0x7c00 ? (127u - 15) << 23 : (255u - 31) << 23);
    }
    bits |= (unsigned)(narrow & JC_NARROW_SIGN) << 16;
    __builtin_memcpy(&x, &bits, sizeof x);
    return x;
}

/* Rounds to nearest even. */
static inline unsigned short jc_narrow(double x, int fraction_bits)
{
    int bias = (1 << (14 - fraction_bits)) - 1;
    int dropped = 52 - fraction_bits;
    unsigned sign = (unsigned)(jc_double_bits(x) >> 48) & JC_NARROW_SIGN;
    double size = __builtin_fabs(x);

    if (x != x)
        return JC_NARROW_NAN;
    if (size >= jc_power_of_two(bias + 1))
        return (unsigned short)(sign | (0x7fffu >> fraction_bits << fraction_bits));
    /* Adding a number whose last place is the smallest subnormal makes the FPU do the rounding. */
    if (size < jc_power_of_two(1 - bias))
        return (unsigned short)(sign | jc_double_bits(size + jc_power_of_two(dropped + 1 - bias)));

    unsigned long long bits = jc_double_bits(size) - ((unsigned long long)(1023 - bias) << 52);
    bits += (1ull << (dropped - 1)) - 1 + (bits >> dropped & 1);
    return (unsigned short)(sign | bits >> dropped);
}

/* a * b + c rounded once. The product is exact; an inexact sum is moved to its odd neighbour, which
 * cannot be mistaken for a tie. */
static inline unsigned short jc_narrow_fma(double a, double b, double c, int fraction_bits)
{
    double product = a * b;
    double sum = product + c;
    double from_c = sum - product;
    double lost = (product - (sum - from_c)) + (c - from_c);

    if ((lost < 0 || lost > 0) && !(jc_double_bits(sum) & 1))
        sum = __builtin_nextafter(sum, lost * __builtin_inf());
    return jc_narrow(sum, fraction_bits);
}

#endif
