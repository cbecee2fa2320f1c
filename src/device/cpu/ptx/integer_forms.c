/* Moves, integer arithmetic, logic and bit fields. form.h explains the rows. */
#include "device/cpu/ptx/form.h"

#define SIGNED "s16,s32,s64"
#define INTEGERS "u16,u32,u64," SIGNED
#define LONG_INTEGERS "u32,u64,s32,s64"
#define BITS "b16,b32,b64"
#define ANY BITS "," INTEGERS ",f32,f64"
#define LOGIC "and(&),or(|),xor(^)"
#define ORDER "C:eq(==),ne(!=),lt(<),le(<=),gt(>),ge(>=)"
#define UNSIGNED_ORDER "C:lo(<),ls(<=),hi(>),hs(>=)"
#define BYTE_PAIRS "T:u32,s32 U:u32(0),s32(1)"

/* Sums start from an unsigned zero, so that they wrap. */
#define PRODUCT "(jc_uint128)$1 * $2 >> $H"
#define HALF "H:lo(0),hi($w)"
#define LOW_24(value) "((jc_int64)((0ull + " value ") << 40) >> 40 & ($s ? -1 : 0xffffff))"
#define PRODUCT_24 "(" LOW_24("$1") " * " LOW_24("$2") " >> $H)"
#define SATURATED(value) "jc_ptx_convert(JC_PTX_s32, JC_PTX_s64, JC_PTX_sat, " value ")"
#define WITH_CARRY(sum) "jc_uint128 jc_sum = " sum "; $0 = jc_sum; $o = jc_sum >> $w & 1;"
#define UNSIGNED(value) "(jc_uint128)($t)(" value ")"

/* The flag that a subtraction leaves is that of adding the complement: it is set for no borrow. */
#define DIFFERENCE(carry) UNSIGNED("$1") " + " UNSIGNED("~$2") " + " carry

#define COMPARISONS(order, types)                                                                  \
    {"setp " order " T:" types, "=pred|pred T T", "$0 = $1 $C $2; $p = !$0;"},                     \
        {"setp " order " B:" LOGIC " T:" types, "=pred|pred T T pred",                             \
         "$0 = ($1 $C $2) $B $3; $p = !($1 $C $2) $B $3;"},                                        \
        {"set " order " T:u32(~0u),s32(~0u),f32(0x3f800000) U:" types, "=T U U",                   \
         "$1 $C $2 ? $T : 0"},                                                                     \
    {                                                                                              \
        "set " order " B:" LOGIC " T:u32(~0u),s32(~0u),f32(0x3f800000) U:" types, "=T U U pred",   \
            "($1 $C $2) $B $3 ? $T : 0"                                                            \
    }

const struct ptx_form ptx_integer_forms[] = {
    {"mov T:pred," INTEGERS ",f32,f64", "=T T", "$1"},
    {"mov T:" BITS ",b128", "=T* T*", "$1"},
    {"mov N:v2(2),v4(4) T:" ANY, "=T*N T*N", "$1"},
    {"selp T:" ANY, "=T T T pred", "$3 ? $1 : $2"},
    {"slct T:" ANY " U:s32", "=T T T U", "$3 >= 0 ? $1 : $2"},
    COMPARISONS(ORDER, BITS "," INTEGERS),
    COMPARISONS(UNSIGNED_ORDER, "u16,u32,u64"),

    {"O:add(+),sub(-) T:" INTEGERS, "=T T T", "0ull + $1 $O $2"},
    {"O:add(+),sub(-) sat T:s32", "=T T T", SATURATED("$1 $O $2")},
    {"O:add,min,max T:u16x2(0),s16x2(1) R:relu?", "=T T T", "jc_ptx_pairs($O, $T, $R, $1, $2)"},
    {"mul " HALF " T:" INTEGERS, "=T T T", PRODUCT},
    {"mul wide T:u16,u32,s16,s32", "=2T T T", "$1 * $2"},
    {"mad " HALF " T:" INTEGERS, "=T T T T", "(" PRODUCT ") + $3"},
    {"mad wide T:u16,u32,s16,s32", "=2T T T 2T", "0ull + $1 * $2 + $3"},
    {"mad hi sat T:s32", "=T T T T", SATURATED("($1 * $2 >> 32) + $3")},
    {"mul24 H:lo(0),hi(16) T:u32,s32", "=T T T", PRODUCT_24},
    {"mad24 H:lo(0),hi(16) T:u32,s32", "=T T T T", PRODUCT_24 " + $3"},
    {"mad24 H:hi(16) sat T:s32", "=T T T T", SATURATED(PRODUCT_24 " + $3")},
    {"sad T:" INTEGERS, "=T T T T", "($1 < $2 ? 0ull + $2 - $1 : 0ull + $1 - $2) + $3"},
    {"O:div,rem T:" INTEGERS, "=T T T", "jc_ptx_divide($O, $s, $1, $2)"},
    {"abs T:" SIGNED, "=T T", "$1 < 0 ? 0ull - $1 : 0ull + $1"},
    {"neg T:" SIGNED, "=T T", "0ull - $1"},
    {"O:min(<),max(>) T:" INTEGERS, "=T T T", "$1 $O $2 ? $1 : $2"},
    {"O:min(<),max(>) relu T:s32", "=T T T",
     "$0 = $1 $O $2 ? $1 : $2; $0 = (jc_int64)$0 < 0 ? 0 : $0;"},
    {"dp4a " BYTE_PAIRS, "=b32 b32 b32 b32", "jc_ptx_dot(8, $1, $s, $2, $U) + $3"},
    {"dp2a H:lo(0),hi(16) " BYTE_PAIRS, "=b32 b32 b32 b32",
     "jc_ptx_dot(16, $1, $s, $2 >> $H, $U) + $3"},

    {"add cc T:" LONG_INTEGERS, "=T T T", WITH_CARRY(UNSIGNED("$1") " + " UNSIGNED("$2"))},
    {"addc cc T:" LONG_INTEGERS, "=T T T", WITH_CARRY(UNSIGNED("$1") " + " UNSIGNED("$2") " + $i")},
    {"addc T:" LONG_INTEGERS, "=T T T", "0ull + $1 + $2 + $i"},
    {"sub cc T:" LONG_INTEGERS, "=T T T", WITH_CARRY(DIFFERENCE("1"))},
    {"subc cc T:" LONG_INTEGERS, "=T T T", WITH_CARRY(DIFFERENCE("$i"))},
    {"subc T:" LONG_INTEGERS, "=T T T", DIFFERENCE("$i")},
    {"mad " HALF " cc T:" LONG_INTEGERS, "=T T T T",
     WITH_CARRY(UNSIGNED(PRODUCT) " + " UNSIGNED("$3"))},
    {"madc " HALF " cc T:" LONG_INTEGERS, "=T T T T",
     WITH_CARRY(UNSIGNED(PRODUCT) " + " UNSIGNED("$3") " + $i")},
    {"madc " HALF " T:" LONG_INTEGERS, "=T T T T", "(" PRODUCT ") + $3 + $i"},

    {"O:" LOGIC " T:pred," BITS, "=T T T", "$1 $O $2"},
    {"not T:" BITS, "=T T", "~$1"},
    {"not T:pred", "=T T", "!$1"},
    {"cnot T:" BITS, "=T T", "!$1"},
    {"lop3 T:b32", "=T T T T T", "jc_ptx_look_up($1, $2, $3, $4)"},
    {"lop3 B:and(&),or(|) T:b32", "=T|pred T T T T pred",
     "$0 = jc_ptx_look_up($1, $2, $3, $4); $p = ($0 != 0) $B $5;"},
    {"shl T:" BITS, "=T T u32", "$2 < $w ? $1 << ($2 & 63) : 0"},
    {"shr T:" BITS "," INTEGERS, "=T T u32", "$2 < $w ? $1 >> ($2 & 63) : $1 >> 63 >> 1"},
    {"shf l C:wrap(0),clamp(1) T:b32", "=T T T u32",
     "($2 << 32 | $1) << ($C && $3 > 31 ? 32 : $3 & 31) >> 32"},
    {"shf r C:wrap(0),clamp(1) T:b32", "=T T T u32",
     "($2 << 32 | $1) >> ($C && $3 > 31 ? 32 : $3 & 31)"},
    {"popc T:b32,b64", "=u32 T", "__builtin_popcountll($1)"},
    {"clz T:b32,b64", "=u32 T", "$1 ? __builtin_clzll($1) - (64 - $w) : $w"},
    {"bfind A:shiftamt(1)? T:" LONG_INTEGERS, "=u32 T",
     "jc_uint64 jc_bits = $s ? $1 ^ $1 >> 63 : $1;"
     "$0 = !jc_bits ? -1 : $A ? __builtin_clzll(jc_bits) - (64 - $w) : 63 - "
     "__builtin_clzll(jc_bits);"},
    {"brev T:b32,b64", "=T T", "jc_ptx_reverse($1) >> (64 - $w)"},
    {"bfe T:" LONG_INTEGERS, "=T T u32 u32", "jc_ptx_extract($w, $s, $1, $2, $3)"},
    {"bfi T:b32,b64", "=T T T u32 u32", "jc_ptx_insert($w, $1, $2, $3, $4)"},
    {"prmt T:b32", "=T T T T", "jc_ptx_permute($1, $2, $3)"},
    /* A mode is four selectors, of which the last operand picks one. */
    {"prmt T:b32 M:f4e(0x6543543243213210),b4e(0x0123701267015670),rc8(0x3333222211110000),"
     "ecl(0x3333322232113210),ecr(0x3210221011100000),rc16(0x3232101032321010)",
     "=T T T T", "jc_ptx_permute($1, $2, $M >> ($3 & 3) * 16)"},
    {"fns T:b32", "=T T u32 s32", "jc_ptx_find_set($1, $2, $3)"},
    {"bmsk C:wrap(0),clamp(1) T:b32", "=T u32 u32",
     "$C && $1 > 31 ? 0 : ((1ull << ($C && $2 > 31 ? 32 : $2 & 31)) - 1) << ($1 & 31)"},
    {"szext C:wrap(0),clamp(1) T:u32,s32", "=T T u32",
     "jc_ptx_extract(32, $s, $1, 0, $C && $2 > 31 ? 32 : $2 & 31)"},
    {0},
};
