/* The packed-lane intrinsics that jc/intrinsics_simd.h lists. */
#include "cpu/include/jc/intrinsics_simd.h"

#include <stdlib.h>

static int lane_at(unsigned word, int shift, int bits, bool is_signed)
{
    unsigned at_top = word << (32 - bits - shift);

    return is_signed ? (int)at_top >> (32 - bits) : (int)(at_top >> (32 - bits));
}

static int clamp_to_lane(int value, int bits, bool is_signed)
{
    int least = is_signed ? -(1 << (bits - 1)) : 0;
    int greatest = least + (1 << bits) - 1;

    if (value < least)
        return least;
    return value > greatest ? greatest : value;
}

#define CLAMP(value) clamp_to_lane(value, bits, lanes_are_signed)

#define DEFINE_LANEWISE(name, parameters, second, width, is_signed, lane)                          \
    unsigned name parameters                                                                       \
    {                                                                                              \
        const int bits = width;                                                                    \
        const bool lanes_are_signed = is_signed;                                                   \
        unsigned result = 0;                                                                       \
        for (int shift = 0; shift < 32; shift += bits) {                                           \
            int a = lane_at(x, shift, bits, lanes_are_signed);                                     \
            int b = lane_at(second, shift, bits, lanes_are_signed);                                \
            (void)b;                                                                               \
            result |= ((unsigned)(lane) & ((1U << bits) - 1)) << shift;                            \
        }                                                                                          \
        return result;                                                                             \
    }

#define DEFINE_UNARY(name, is_signed, lane)                                                        \
    DEFINE_LANEWISE(name##2, (unsigned x), 0, 16, is_signed, lane)                                 \
    DEFINE_LANEWISE(name##4, (unsigned x), 0, 8, is_signed, lane)

#define DEFINE_BINARY(name, is_signed, lane)                                                       \
    DEFINE_LANEWISE(name##2, (unsigned x, unsigned y), y, 16, is_signed, lane)                     \
    DEFINE_LANEWISE(name##4, (unsigned x, unsigned y), y, 8, is_signed, lane)

JC_SIMD_UNARY(DEFINE_UNARY)
JC_SIMD_BINARY(DEFINE_BINARY)

static unsigned sum_of_lanes(unsigned word, int bits)
{
    int sum = 0;

    for (int shift = 0; shift < 32; shift += bits)
        sum += lane_at(word, shift, bits, false);
    return (unsigned)sum;
}

unsigned __vsads2(unsigned x, unsigned y)
{
    return sum_of_lanes(__vabsdiffs2(x, y), 16);
}

unsigned __vsads4(unsigned x, unsigned y)
{
    return sum_of_lanes(__vabsdiffs4(x, y), 8);
}

unsigned __vsadu2(unsigned x, unsigned y)
{
    return sum_of_lanes(__vabsdiffu2(x, y), 16);
}

unsigned __vsadu4(unsigned x, unsigned y)
{
    return sum_of_lanes(__vabsdiffu4(x, y), 8);
}

/* `choose` is the two-way min or max of this kind of word, and `add` wraps. */
#define DEFINE_THREE_WAY(Word, kind, pick, choose, add)                                            \
    Word __vi##pick##3_##kind(Word x, Word y, Word z)                                              \
    {                                                                                              \
        return choose(choose(x, y), z);                                                            \
    }                                                                                              \
    Word __viadd##pick##_##kind(Word x, Word y, Word z)                                            \
    {                                                                                              \
        return choose((Word)add(x, y), z);                                                         \
    }

#define DEFINE_RELU(Word, kind, pick, choose, greatest)                                            \
    Word __vi##pick##_##kind##_relu(Word x, Word y)                                                \
    {                                                                                              \
        return greatest(choose(x, y), 0);                                                          \
    }                                                                                              \
    Word __vi##pick##3_##kind##_relu(Word x, Word y, Word z)                                       \
    {                                                                                              \
        return greatest(__vi##pick##3_##kind(x, y, z), 0);                                         \
    }                                                                                              \
    Word __viadd##pick##_##kind##_relu(Word x, Word y, Word z)                                     \
    {                                                                                              \
        return greatest(__viadd##pick##_##kind(x, y, z), 0);                                       \
    }

#define DEFINE_WORD_CHOICE(Word, kind, pick, choose)                                               \
    Word __vib##pick##_##kind(Word x, Word y, bool *took_x)                                        \
    {                                                                                              \
        *took_x = choose(x, y) == x;                                                               \
        return choose(x, y);                                                                       \
    }

#define DEFINE_PAIR_CHOICE(kind, pick, choose)                                                     \
    unsigned __vib##pick##_##kind(unsigned x, unsigned y, bool *high_took_x, bool *low_took_x)     \
    {                                                                                              \
        unsigned chosen = choose(x, y);                                                            \
        *high_took_x = (chosen ^ x) >> 16 == 0;                                                    \
        *low_took_x = (chosen ^ x) << 16 == 0;                                                     \
        return chosen;                                                                             \
    }

#define WORD_min(x, y) ((x) < (y) ? (x) : (y))
#define WORD_max(x, y) ((x) > (y) ? (x) : (y))
#define WORD_ADD(x, y) ((unsigned)(x) + (unsigned)(y))

#define DEFINE_PICKS(pick)                                                                         \
    DEFINE_THREE_WAY(int, s32, pick, WORD_##pick, WORD_ADD)                                        \
    DEFINE_THREE_WAY(unsigned, u32, pick, WORD_##pick, WORD_ADD)                                   \
    DEFINE_THREE_WAY(unsigned, s16x2, pick, __v##pick##s2, __vadd2)                                \
    DEFINE_THREE_WAY(unsigned, u16x2, pick, __v##pick##u2, __vadd2)                                \
    DEFINE_RELU(int, s32, pick, WORD_##pick, WORD_max)                                             \
    DEFINE_RELU(unsigned, s16x2, pick, __v##pick##s2, __vmaxs2)                                    \
    DEFINE_WORD_CHOICE(int, s32, pick, WORD_##pick)                                                \
    DEFINE_WORD_CHOICE(unsigned, u32, pick, WORD_##pick)                                           \
    DEFINE_PAIR_CHOICE(s16x2, pick, __v##pick##s2)                                                 \
    DEFINE_PAIR_CHOICE(u16x2, pick, __v##pick##u2)

DEFINE_PICKS(min)
DEFINE_PICKS(max)
