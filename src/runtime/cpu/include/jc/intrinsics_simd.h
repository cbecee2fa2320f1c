/* Operations on two shorts or four bytes packed in a word, and the three-way minima and maxima.
 * They are only declared here, which keeps every build quick. Valid as C and C++. */
#ifndef JC_INTRINSICS_SIMD_H
#define JC_INTRINSICS_SIMD_H

#ifdef __cplusplus
extern "C" {
#else
#include <stdbool.h>
#endif

/* Each entry is a name, to which 2 or 4 is added; whether lanes are signed; and a lane's result
 * from its operands `a` and `b`. CLAMP saturates to the lane's range. */
#define JC_SIMD_UNARY(ENTRY)                                                                       \
    ENTRY(__vabs, true, abs(a))                                                                    \
    ENTRY(__vabsss, true, CLAMP(abs(a)))                                                           \
    ENTRY(__vneg, true, -a)                                                                        \
    ENTRY(__vnegss, true, CLAMP(-a))

#define JC_SIMD_COMPARISON(ENTRY, name, is_signed, relation)                                       \
    ENTRY(__vcmp##name, is_signed, -(a relation b))                                                \
    ENTRY(__vset##name, is_signed, a relation b)

#define JC_SIMD_BINARY(ENTRY)                                                                      \
    ENTRY(__vabsdiffs, true, abs(a - b))                                                           \
    ENTRY(__vabsdiffu, false, abs(a - b))                                                          \
    ENTRY(__vadd, false, a + b)                                                                    \
    ENTRY(__vaddss, true, CLAMP(a + b))                                                            \
    ENTRY(__vaddus, false, CLAMP(a + b))                                                           \
    ENTRY(__vavgs, true, (a + b + (a + b >= 0)) >> 1)                                              \
    ENTRY(__vavgu, false, (a + b + 1) >> 1)                                                        \
    ENTRY(__vhaddu, false, (a + b) >> 1)                                                           \
    ENTRY(__vmaxs, true, a > b ? a : b)                                                            \
    ENTRY(__vmaxu, false, a > b ? a : b)                                                           \
    ENTRY(__vmins, true, a < b ? a : b)                                                            \
    ENTRY(__vminu, false, a < b ? a : b)                                                           \
    ENTRY(__vsub, false, a - b)                                                                    \
    ENTRY(__vsubss, true, CLAMP(a - b))                                                            \
    ENTRY(__vsubus, false, CLAMP(a - b))                                                           \
    JC_SIMD_COMPARISON(ENTRY, eq, false, ==)                                                       \
    JC_SIMD_COMPARISON(ENTRY, ne, false, !=)                                                       \
    JC_SIMD_COMPARISON(ENTRY, ges, true, >=)                                                       \
    JC_SIMD_COMPARISON(ENTRY, geu, false, >=)                                                      \
    JC_SIMD_COMPARISON(ENTRY, gts, true, >)                                                        \
    JC_SIMD_COMPARISON(ENTRY, gtu, false, >)                                                       \
    JC_SIMD_COMPARISON(ENTRY, les, true, <=)                                                       \
    JC_SIMD_COMPARISON(ENTRY, leu, false, <=)                                                      \
    JC_SIMD_COMPARISON(ENTRY, lts, true, <)                                                        \
    JC_SIMD_COMPARISON(ENTRY, ltu, false, <)

#define JC_DECLARE_UNARY(name, is_signed, lane)                                                    \
    unsigned name##2(unsigned x);                                                                  \
    unsigned name##4(unsigned x);

#define JC_DECLARE_BINARY(name, is_signed, lane)                                                   \
    unsigned name##2(unsigned x, unsigned y);                                                      \
    unsigned name##4(unsigned x, unsigned y);

JC_SIMD_UNARY(JC_DECLARE_UNARY)
JC_SIMD_BINARY(JC_DECLARE_BINARY)

/* Sums of the lanes' absolute differences. */
unsigned __vsads2(unsigned x, unsigned y);
unsigned __vsads4(unsigned x, unsigned y);
unsigned __vsadu2(unsigned x, unsigned y);
unsigned __vsadu4(unsigned x, unsigned y);

/* `pick` is min or max. _relu raises negative results to 0; __vib also says whether x was taken. */
#define JC_DECLARE_PICKS(pick)                                                                     \
    int __vi##pick##_s32_relu(int x, int y);                                                       \
    unsigned __vi##pick##_s16x2_relu(unsigned x, unsigned y);                                      \
    JC_DECLARE_THREE_WAY(__vi##pick##3)                                                            \
    JC_DECLARE_THREE_WAY(__viadd##pick)                                                            \
    int __vib##pick##_s32(int x, int y, bool *took_x);                                             \
    unsigned __vib##pick##_u32(unsigned x, unsigned y, bool *took_x);                              \
    unsigned __vib##pick##_s16x2(unsigned x, unsigned y, bool *high_took_x, bool *low_took_x);     \
    unsigned __vib##pick##_u16x2(unsigned x, unsigned y, bool *high_took_x, bool *low_took_x);

#define JC_DECLARE_THREE_WAY(name)                                                                 \
    int name##_s32(int x, int y, int z);                                                           \
    int name##_s32_relu(int x, int y, int z);                                                      \
    unsigned name##_u32(unsigned x, unsigned y, unsigned z);                                       \
    unsigned name##_s16x2(unsigned x, unsigned y, unsigned z);                                     \
    unsigned name##_s16x2_relu(unsigned x, unsigned y, unsigned z);                                \
    unsigned name##_u16x2(unsigned x, unsigned y, unsigned z);

JC_DECLARE_PICKS(min)
JC_DECLARE_PICKS(max)

#undef JC_DECLARE_THREE_WAY
#undef JC_DECLARE_PICKS
#undef JC_DECLARE_BINARY
#undef JC_DECLARE_UNARY

#ifdef __cplusplus
}
#endif

#endif
