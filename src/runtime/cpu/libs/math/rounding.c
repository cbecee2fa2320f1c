/* Arithmetic and conversions under a directed rounding mode, for jc/math_rounding.h. */
#include "cpu/include/jc/math_narrow.h"
#include "cpu/include/jc/math_rounding.h"

#include <fenv.h>
#include <math.h>
#include <stdbool.h>

static const int fenv_modes[] = {
    [JC_ROUND_rn] = FE_TONEAREST,
    [JC_ROUND_rz] = FE_TOWARDZERO,
    [JC_ROUND_ru] = FE_UPWARD,
    [JC_ROUND_rd] = FE_DOWNWARD,
};

/* The volatile copies keep the compiler from moving the operation out from between the two changes
 * of mode. */
#define DEFINE_OPERATE(Real, root, multiply_add)                                                   \
    static Real apply_##Real(enum jc_operation operation, Real a, Real b, Real c)                  \
    {                                                                                              \
        switch (operation) {                                                                       \
        case JC_ADD:                                                                               \
            return a + b;                                                                          \
        case JC_SUBTRACT:                                                                          \
            return a - b;                                                                          \
        case JC_MULTIPLY:                                                                          \
            return a * b;                                                                          \
        case JC_DIVIDE:                                                                            \
            return a / b;                                                                          \
        case JC_ROOT:                                                                              \
            return root(a);                                                                        \
        default:                                                                                   \
            return multiply_add(a, b, c);                                                          \
        }                                                                                          \
    }                                                                                              \
                                                                                                   \
    Real jc_operate_##Real(enum jc_operation operation, enum jc_rounding mode, Real a, Real b,     \
                           Real c)                                                                 \
    {                                                                                              \
        volatile Real operands[] = {a, b, c};                                                      \
        int previous = fegetround();                                                               \
        fesetround(fenv_modes[mode]);                                                              \
        volatile Real result = apply_##Real(operation, operands[0], operands[1], operands[2]);     \
        fesetround(previous);                                                                      \
        return result;                                                                             \
    }

DEFINE_OPERATE(float, sqrtf, fmaf)
DEFINE_OPERATE(double, sqrt, fma)

/* Whether `near`, one of the two neighbours of `exact`, is the wrong one for a directed mode. */
static bool is_wrong_side(long double near, long double exact, enum jc_rounding mode)
{
    switch (mode) {
    case JC_ROUND_rz:
        return fabsl(near) > fabsl(exact);
    case JC_ROUND_ru:
        return near < exact;
    case JC_ROUND_rd:
        return near > exact;
    default:
        return false;
    }
}

float jc_round_to_float(long double x, enum jc_rounding mode)
{
    float near = (float)x;

    return is_wrong_side(near, x, mode) ? nexttowardf(near, x) : near;
}

double jc_round_to_double(long double x, enum jc_rounding mode)
{
    double near = (double)x;

    return is_wrong_side(near, x, mode) ? nexttoward(near, x) : near;
}

unsigned short jc_round_to_narrow(long double x, int fraction_bits, enum jc_rounding mode)
{
    /* Of two neighbouring doubles, the odd one cannot be mistaken for a tie. */
    double wide = (double)x;
    if (wide != x && !(jc_double_bits(wide) & 1))
        wide = nexttoward(wide, x);

    unsigned short bits = jc_narrow(wide, fraction_bits);
    float near = jc_widen(bits, fraction_bits);
    if (!is_wrong_side(near, x, mode))
        return bits;
    return fabsf(near) > fabsl(x) ? bits - 1 : bits + 1;
}
