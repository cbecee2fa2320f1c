/* Floating-point arithmetic, and conversions. form.h explains the rows. */
#include "device/cpu/ptx/form.h"

#define ROUNDING "R:rn,rz,rm,rp"
#define TO_INTEGER "R:rni,rzi,rmi,rpi"
#define HALVES "f16,f16x2,bf16,bf16x2"
#define SCALARS "f16,bf16,f32,f64"
#define INTEGERS "u8,u16,u32,u64,s8,s16,s32,s64"
#define LOGIC "B:and(&),or(|),xor(^)"

/* Labels that a row does not have are 0. */
#define FLAGS "$R | $F | $C | $L | $X"
#define UNARY "=T T", "jc_ptx_real($O, $T, " FLAGS ", $1, 0, 0)"
#define BINARY "=T T T", "jc_ptx_real($O, $T, " FLAGS ", $1, $2, 0)"
#define TERNARY "=T T T T", "jc_ptx_real($O, $T, " FLAGS ", $1, $2, $3)"
#define CONVERTED(type, value) "jc_ptx_convert(" type ", $U, " FLAGS ", " value ")"
#define CONVERSION "=T U", CONVERTED("$T", "$1")

/* The bits of jc_ptx_order() for which a comparison holds. */
#define ORDER                                                                                      \
    "C:lt(1),eq(2),le(3),gt(4),ne(5),ge(6),num(7),nan(8),ltu(9),equ(10),leu(11),gtu(12),neu(13),"  \
    "geu(14) F:ftz?"
#define HOLDS(type, shift) "!!(jc_ptx_order(" type ", $F, $1 >> " shift ", $2 >> " shift ") & $C)"
#define ONES "T:u16(0xffff),s16(0xffff),u32(~0u),s32(~0u),f16(0x3c00),bf16(0x3f80),f32(0x3f800000)"
#define PAIRED_ONES "T:u32(0xffff),s32(0xffff),f16x2(0x3c00),bf16x2(0x3f80)"
#define PAIRS "f16x2(JC_PTX_f16),bf16x2(JC_PTX_bf16)"

/* `with` is what a comparison is combined with, if anything. */
#define COMPARISONS(logic, third, with)                                                            \
    {"setp " ORDER logic " T:" SCALARS, "=pred|pred T T" third,                                    \
     "$0 = " HOLDS("$T", "0") with "; $p = (!" HOLDS("$T", "0") ")" with ";"},                     \
        {"setp " ORDER logic " T:" PAIRS, "=pred|pred T T" third,                                  \
         "$0 = " HOLDS("$T", "0") with "; $p = " HOLDS("$T", "16") with ";"},                      \
        {"set " ORDER logic " " ONES " U:" SCALARS, "=T U U" third,                                \
         "(" HOLDS("$U", "0") with ") * $T"},                                                      \
    {                                                                                              \
        "set " ORDER logic " " PAIRED_ONES " U:" PAIRS, "=T U U" third,                            \
            "((" HOLDS("$U", "0") with ") | (" HOLDS("$U", "16") with ") << 16) * (0ull + $T)"     \
    }

const struct ptx_form ptx_real_forms[] = {
    {"O:add,sub,mul " ROUNDING "? F:ftz? C:sat? T:f32,f32x2,f64", BINARY},
    {"O:add,sub,mul rn? F:ftz? C:sat? T:" HALVES, BINARY},
    {"O:fma,mad(JC_PTX_fma) " ROUNDING " F:ftz? C:sat? T:f32,f32x2,f64", TERNARY},
    {"O:fma rn F:ftz? C:sat,relu? T:" HALVES, TERNARY},
    {"O:div R:rn,rz,rm,rp,full(0),approx F:ftz? T:f32,f64", BINARY},
    {"O:rcp,sqrt R:rn,rz,rm,rp,approx F:ftz? T:f32,f64", UNARY},
    {"O:rsqrt R:approx F:ftz? T:f32,f64", UNARY},
    {"O:sin,cos,lg2 R:approx F:ftz? T:f32", UNARY},
    {"O:ex2,tanh R:approx F:ftz? T:f32," HALVES, UNARY},
    {"O:abs,neg F:ftz? T:f32,f64," HALVES, UNARY},
    {"O:min,max F:ftz? L:NaN? T:f32,f64," HALVES, BINARY},
    {"O:min,max F:ftz? L:NaN? X:xorsign abs T:f32," HALVES, BINARY},
    {"copysign T:f32,f64", "=T T T", "$2 ^ (($1 ^ $2) & 1ull << ($w - 1))"},
    /* The bits of jc_ptx_class(). */
    {"testp C:normal(1),subnormal(2),finite(3),infinite(4),number(7),notanumber(8) T:f32,f64",
     "=pred T", "jc_ptx_class($T, $1) & $C"},
    COMPARISONS("", "", ""),
    COMPARISONS(" " LOGIC, " pred", " $B $3"),
    {"slct F:ftz? T:b16,b32,b64,u16,u32,u64,s16,s32,s64,f32,f64 U:f32", "=T T T U",
     "jc_ptx_order($U, $F, $3, 0) & 6 ? $1 : $2"},

    {"cvt T:" INTEGERS " U:" INTEGERS, "=T U", "$1"},
    {"cvt C:sat T:" INTEGERS " U:" INTEGERS, CONVERSION},
    {"cvt " TO_INTEGER " F:ftz? sat? T:" INTEGERS " U:" SCALARS, CONVERSION},
    {"cvt " ROUNDING " F:ftz? C:sat? T:" SCALARS " U:" INTEGERS, CONVERSION},
    {"cvt R:rn,rz,rm,rp,rni,rzi,rmi,rpi? F:ftz? C:sat? T:" SCALARS " U:" SCALARS, CONVERSION},
    {"cvt R:rn,rz,rna L:relu? X:satfinite? T:f16,bf16,tf32 U:f32", CONVERSION},
    {"cvt R:rn,rz L:relu? X:satfinite? T:" PAIRS " U:f32", "=T U U",
     CONVERTED("$T", "$1") " << 16 | " CONVERTED("$T", "$2")},
    {"cvt pack C:sat T:u16,s16 U:s32", "=b32 U U",
     CONVERTED("$T", "$1") " << 16 | ($t)" CONVERTED("$T", "$2")},
    {"cvt pack C:sat T:u8,s8 U:s32 V:b32", "=b32 U U V",
     "$3 << 16 | ($t)" CONVERTED("$T", "$1") " << 8 | ($t)" CONVERTED("$T", "$2")},
    {0},
};
