/* Floating-point instructions and conversions, with a GPU's NaNs, flushing and saturation. */
#include "cpu/include/jc/math_narrow.h"
#include "cpu/include/jc/math_rounding.h"
#include "cpu/include/jc/ptx.h"

#include <math.h>
#include <string.h>

enum { ROUNDING = 3, TO_INTEGER = JC_PTX_rni, TF32_DROPPED_BITS = 13 };

static const struct format {
    unsigned bits, fraction_bits;
} formats[] = {
    [JC_PTX_f16] = {16, JC_HALF_FRACTION},
    [JC_PTX_bf16] = {16, JC_BFLOAT16_FRACTION},
    [JC_PTX_f32] = {32, 23},
    [JC_PTX_f64] = {64, 52},
};

static uint64_t sign_of(enum jc_ptx_type type)
{
    return 1ULL << (formats[type].bits - 1);
}

static uint64_t smallest_normal(enum jc_ptx_type type)
{
    return 1ULL << formats[type].fraction_bits;
}

static uint64_t infinity_of(enum jc_ptx_type type)
{
    return sign_of(type) - smallest_normal(type);
}

static uint64_t magnitude_of(enum jc_ptx_type type, uint64_t bits)
{
    return bits & (sign_of(type) - 1);
}

static uint64_t flush(enum jc_ptx_type type, unsigned flags, uint64_t bits)
{
    return flags & JC_PTX_ftz && magnitude_of(type, bits) < smallest_normal(type)
               ? bits & sign_of(type)
               : bits;
}

static double decode(enum jc_ptx_type type, unsigned flags, uint64_t bits)
{
    uint32_t word = (uint32_t)(bits = flush(type, flags, bits));
    double wide;
    float single;

    memcpy(&wide, &bits, sizeof wide);
    memcpy(&single, &word, sizeof single);
    if (formats[type].bits == 16)
        return jc_widen((unsigned short)bits, (int)formats[type].fraction_bits);
    return type == JC_PTX_f64 ? wide : single;
}

/* For a value that the type holds, or that is to be rounded to the nearest. */
static uint64_t encode(enum jc_ptx_type type, double value)
{
    float single = (float)value;
    uint32_t word;

    if (type == JC_PTX_f64)
        return jc_double_bits(value);
    if (formats[type].bits == 16)
        return jc_narrow(value, (int)formats[type].fraction_bits);
    memcpy(&word, &single, sizeof word);
    return isnan(value) ? INT32_MAX : word;
}

/* What the modifiers do to a rounded result. */
static uint64_t finish(enum jc_ptx_type type, unsigned flags, uint64_t bits)
{
    bool is_nan = magnitude_of(type, bits) > infinity_of(type), is_negative = bits & sign_of(type);

    bits = flush(type, flags, bits);
    if (flags & JC_PTX_sat)
        return is_nan || is_negative ? 0 : bits < encode(type, 1) ? bits : encode(type, 1);
    if (flags & JC_PTX_relu && is_negative && !is_nan)
        return 0;
    return bits - (flags & JC_PTX_satfinite && magnitude_of(type, bits) == infinity_of(type));
}

static double extreme(bool is_min, unsigned flags, double x, double y)
{
    if (isnan(x) || isnan(y))
        return flags & JC_PTX_NaN ? NAN : isnan(x) ? y : x;
    if (x == y)
        return (signbit(x) != 0) == is_min ? x : y;
    return (x < y) == is_min ? x : y;
}

/* A double has over twice a float's digits, so rounding first to it does no harm, except in fma. */
static double operate(enum jc_ptx_operation operation, enum jc_ptx_type type, unsigned flags,
                      double x, double y, double z)
{
    switch (operation) {
    case JC_PTX_add:
        return x + y;
    case JC_PTX_sub:
        return x - y;
    case JC_PTX_mul:
        return x * y;
    case JC_PTX_div:
        /* The approximation multiplies by a reciprocal, which is never subnormal. */
        return flags & JC_PTX_approx && fabs(y) > 0x1p126 ? x * copysign(0, y) : x / y;
    case JC_PTX_sqrt:
        return sqrt(x);
    case JC_PTX_fma:
        return type == JC_PTX_f64 ? fma(x, y, z) : fmaf((float)x, (float)y, (float)z);
    case JC_PTX_abs:
        return fabs(x);
    case JC_PTX_neg:
        return -x;
    case JC_PTX_rsqrt:
        return 1 / sqrt(x);
    case JC_PTX_sin:
        return sin(x);
    case JC_PTX_cos:
        return cos(x);
    case JC_PTX_lg2:
        return log2(x);
    case JC_PTX_ex2:
        return exp2(x);
    case JC_PTX_tanh:
        return tanh(x);
    default:
        if (flags & JC_PTX_xorsign)
            return copysign(extreme(operation == JC_PTX_min, flags, fabs(x), fabs(y)),
                            copysign(1, x) * copysign(1, y));
        return extreme(operation == JC_PTX_min, flags, x, y);
    }
}

static uint64_t calculate(enum jc_ptx_operation operation, enum jc_ptx_type type, unsigned flags,
                          double x, double y, double z)
{
    static const enum jc_operation directed[] = {
        [JC_PTX_add] = JC_ADD,    [JC_PTX_sub] = JC_SUBTRACT, [JC_PTX_mul] = JC_MULTIPLY,
        [JC_PTX_div] = JC_DIVIDE, [JC_PTX_sqrt] = JC_ROOT,    [JC_PTX_fma] = JC_MULTIPLY_ADD,
    };
    enum jc_rounding mode = flags & ROUNDING;

    if (operation == JC_PTX_rcp)
        return calculate(JC_PTX_div, type, flags & ~(unsigned)JC_PTX_approx, 1, x, 0);
    if (operation == JC_PTX_fma && formats[type].bits == 16)
        return jc_narrow_fma(x, y, z, (int)formats[type].fraction_bits);
    if (mode == JC_ROUND_rn)
        return encode(type, operate(operation, type, flags, x, y, z));
    return encode(type, type == JC_PTX_f64 ? jc_operate_double(directed[operation], mode, x, y, z)
                                           : jc_operate_float(directed[operation], mode, (float)x,
                                                              (float)y, (float)z));
}

uint64_t jc_ptx_real(enum jc_ptx_operation operation, enum jc_ptx_type type, unsigned flags,
                     uint64_t a, uint64_t b, uint64_t c)
{
    if (type >= JC_PTX_f16x2) {
        enum jc_ptx_type half = type - JC_PTX_f16x2 + JC_PTX_f16;
        unsigned bits = formats[half].bits;

        return jc_ptx_real(operation, half, flags, a >> bits, b >> bits, c >> bits) << bits |
               jc_ptx_real(operation, half, flags, a, b, c);
    }

    double x = decode(type, flags, a), y = decode(type, flags, b), z = decode(type, flags, c);
    uint64_t result = calculate(operation, type, flags, x, y, z);
    bool scales = operation == JC_PTX_mul || operation == JC_PTX_div || operation == JC_PTX_fma;

    /* A GPU flushes what is too small when rounded with all its digits, as twice the result is. */
    if (flags & JC_PTX_ftz && scales && magnitude_of(type, result) == smallest_normal(type) &&
        magnitude_of(type, calculate(operation, type, flags, 2 * x, y, 2 * z)) <
            2 * smallest_normal(type))
        result &= sign_of(type);
    return finish(type, flags, result);
}

unsigned jc_ptx_order(enum jc_ptx_type type, unsigned flags, uint64_t a, uint64_t b)
{
    double x = decode(type, flags, a), y = decode(type, flags, b);

    return x < y ? 1 : x == y ? 2 : x > y ? 4 : 8;
}

unsigned jc_ptx_class(enum jc_ptx_type type, uint64_t a)
{
    uint64_t magnitude = magnitude_of(type, a);

    if (magnitude >= infinity_of(type))
        return magnitude == infinity_of(type) ? 4 : 8;
    return magnitude && magnitude < smallest_normal(type) ? 2 : 1;
}

static bool is_signed(enum jc_ptx_type type)
{
    return type >= JC_PTX_s8;
}

/* NaN gives 0, or the top bit alone where either type has 64 bits. */
static uint64_t to_integer(enum jc_ptx_type type, enum jc_ptx_type from, long double value)
{
    unsigned bits = 8U << type % 4;
    uint64_t top = 1ULL << (bits - 1), greatest = is_signed(type) ? top - 1 : top - 1 + top;
    int64_t least = is_signed(type) ? (int64_t)(0 - top) : 0;

    if (isnan(value))
        return from == JC_PTX_f64 || bits == 64 ? top : 0;
    if (value >= greatest)
        return greatest;
    return value >= 0 ? (uint64_t)value : (uint64_t)(value > least ? (int64_t)value : least);
}

static uint64_t to_tf32(unsigned flags, uint64_t bits)
{
    uint64_t unit = 1 << TF32_DROPPED_BITS;
    uint64_t increment = flags & JC_PTX_rna  ? unit / 2
                         : flags & JC_PTX_rz ? 0
                                             : unit / 2 - 1 + (bits / unit & 1);

    if (magnitude_of(JC_PTX_f32, bits) > infinity_of(JC_PTX_f32))
        return INT32_MAX & ~(unit - 1);
    return finish(JC_PTX_f32, flags, (bits + increment) & ~(unit - 1)) & ~(unit - 1);
}

static uint64_t to_real(enum jc_ptx_type type, enum jc_rounding mode, long double value)
{
    if (type == JC_PTX_f64)
        return encode(type, jc_round_to_double(value, mode));
    if (type == JC_PTX_f32)
        return encode(type, jc_round_to_float(value, mode));
    return jc_round_to_narrow(value, (int)formats[type].fraction_bits, mode);
}

/* Here only floats are flushed. */
static unsigned flags_for(enum jc_ptx_type type, unsigned flags)
{
    return type == JC_PTX_f32 ? flags : flags & ~(unsigned)JC_PTX_ftz;
}

uint64_t jc_ptx_convert(enum jc_ptx_type to, enum jc_ptx_type from, unsigned flags, uint64_t a)
{
    enum jc_rounding mode = flags & ROUNDING;
    long double value;

    if (to == JC_PTX_tf32)
        return to_tf32(flags, a);
    if (from < JC_PTX_f16)
        value = is_signed(from) ? (long double)(int64_t)a : (long double)a;
    else
        value = decode(from, flags_for(from, flags), a);
    if (flags & TO_INTEGER)
        value = trunc(jc_round_for_cast((double)value, mode));
    if (to < JC_PTX_f16)
        return to_integer(to, from, value);
    return finish(to, flags_for(to, flags), to_real(to, mode, value));
}
