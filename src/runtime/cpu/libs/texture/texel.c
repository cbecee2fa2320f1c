/* Works on a texel's four channels at once. Sums have the few bits that a GPU's texture unit gives
 * them (as measured on an H100), since programs can see the difference. */
#include "cpu/libs/texture/texel.h"

#include "cpu/include/jc/math_narrow.h"
#include "cpu/include/jc/qualifiers.h"
#include "cpu/util.h"

#include <float.h>
#include <limits.h>
#include <math.h>

enum {
    GUARD_BITS = 4, /* what the filter keeps below the last place of its largest texel */
    FLOAT_FRACTION = FLT_MANT_DIG - 1,
};

typedef int ints __attribute__((vector_size(16)));
typedef float floats __attribute__((vector_size(16)));

#define CONVERT __builtin_convertvector

static const float HALF_LEAST_NORMAL = 0x1p-14F, HALF_LARGEST = 65504;

/* The integer of that many bits that is normalised to 1. */
static int full_scale(const struct jc_texel_format *format, int bits)
{
    return (int)((1LL << (bits - (format->kind == cudaChannelFormatKindSigned))) - 1);
}

/* The value of the last place in a half of that size. */
static double half_place(double size)
{
    int exponent = (int)(jc_double_bits(fmax(fabs(size), HALF_LEAST_NORMAL)) >> 52) - 1023;

    return jc_power_of_two(exponent - JC_HALF_FRACTION);
}

/* A channel of the border's colour, in the low bits as the texture would store it. */
static int stored_border(const struct jc_texel_format *format, float colour)
{
    if (format->is_normalized) {
        double within = fmin(fmax(colour, format->kind == cudaChannelFormatKindSigned ? -1 : 0), 1);
        return (int)(within * full_scale(format, format->bits) + copysign(0.49, within));
    }
    if (format->kind == cudaChannelFormatKindFloat && format->bits == 16) {
        double cut = trunc(colour / half_place(colour)) * half_place(colour);
        bool is_too_large = isfinite(cut) && fabs(cut) > HALF_LARGEST;
        return jc_narrow(is_too_large ? copysign(HALF_LARGEST, cut) : cut, JC_HALF_FRACTION);
    }
    return (int)jc_float_word(colour);
}

struct jc_texel_format jc_texel_format(const struct cudaChannelFormatDesc *stored,
                                       const struct cudaTextureDesc *sampling)
{
    struct jc_texel_format format = {
        .kind = stored->f,
        .channels = stored->z ? 4 : 1 + (stored->y != 0),
        .bits = stored->x,
        .is_normalized = sampling->readMode == cudaReadModeNormalizedFloat,
    };

    if (stored->x == 32 && format.channels != 2)
        format.shortcut = format.channels == 1 ? JC_TEXEL_WORD : JC_TEXEL_WORDS;
    else if (stored->z == 8 && stored->f == cudaChannelFormatKindUnsigned && !format.is_normalized)
        format.shortcut = JC_TEXEL_BYTES;
    for (int i = 0; i < format.channels; i++) {
        int channel = stored_border(&format, sampling->borderColor[i]);
        memcpy(format.border + i * format.bits / 8, &channel, (size_t)format.bits / 8);
    }
    return format;
}

#define DEFINE_LOAD(name, Channel)                                                                 \
    JC_INLINE ints name(const char *texel, int channels)                                           \
    {                                                                                              \
        const Channel *at = (const Channel *)texel;                                                \
                                                                                                   \
        if (channels == 4)                                                                         \
            return (ints){at[0], at[1], at[2], at[3]};                                             \
        return channels == 1 ? (ints){at[0]} : (ints){at[0], at[1]};                               \
    }

DEFINE_LOAD(load_words, int)
DEFINE_LOAD(load_shorts, short)
DEFINE_LOAD(load_unsigned_shorts, unsigned short)
DEFINE_LOAD(load_chars, signed char)
DEFINE_LOAD(load_unsigned_chars, unsigned char)

JC_INLINE float load_float(const char *texel, int channel, bool is_half)
{
    return is_half ? jc_widen(((const unsigned short *)texel)[channel], JC_HALF_FRACTION)
                   : ((const float *)texel)[channel];
}

/* Integers of 8 or 16 bits. */
JC_INLINE ints load_narrow(const struct jc_texel_format *format, const char *texel)
{
    int channels = format->channels;

    if (format->kind == cudaChannelFormatKindSigned)
        return format->bits == 8 ? load_chars(texel, channels) : load_shorts(texel, channels);
    return format->bits == 8 ? load_unsigned_chars(texel, channels)
                             : load_unsigned_shorts(texel, channels);
}

JC_INLINE uint4 as_result(ints channels)
{
    uint4 result;

    memcpy(&result, &channels, sizeof result);
    return result;
}

JC_INLINE uint4 normalized(ints values, int scale)
{
    ints is_below = values < -scale;
    ints within = (values & ~is_below) | (-scale & is_below);

    return as_result((ints)(CONVERT(within, floats) / (float)scale));
}

uint4 jc_texel_read_other(const struct jc_texel_format *format, const char *texel)
{
    if (format->bits == 32)
        return as_result(load_words(texel, format->channels));
    if (format->kind == cudaChannelFormatKindFloat) {
        floats widened = {0};
        for (int i = 0; i < format->channels; i++)
            widened[i] = load_float(texel, i, true);
        return as_result((ints)widened);
    }

    ints values = load_narrow(format, texel);
    return format->is_normalized ? normalized(values, full_scale(format, format->bits))
                                 : as_result(values);
}

/* Normalised integers are filtered to 16 bits. */
static __attribute__((noinline)) uint4 blend_integers(const struct jc_texel_format *format,
                                                      const struct jc_taps *planes, int count)
{
    enum { HALF_WEIGHT = JC_WHOLE_WEIGHT / 2 };
    floats exact = {0};
    ints steps;

    for (const struct jc_taps *taps = planes; taps < planes + count; taps++)
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            exact +=
                (float)taps->weights[i] * CONVERT(load_narrow(format, taps->texels[i]), floats);

    ints sum = CONVERT(exact, ints);
    if (format->bits == 16) {
        steps = (sum + HALF_WEIGHT) >> JC_WEIGHT_BITS;
    } else if (format->kind == cudaChannelFormatKindUnsigned) {
        steps = (sum * (0xffff / 0xff) + HALF_WEIGHT) >> JC_WEIGHT_BITS;
    } else {
        /* 0x7fff is 258 * 0x7f + 1, and the bias makes the division round down. */
        ints rest = (sum + 0x7f * 2 * JC_WHOLE_WEIGHT) / 0x7f - 2 * JC_WHOLE_WEIGHT;
        steps = (sum * 258 + rest + HALF_WEIGHT) >> JC_WEIGHT_BITS;
    }
    return normalized(steps, full_scale(format, 16));
}

/* Floats are cut to a common last place before they are summed. */
JC_INLINE double weighted_sum(const struct jc_taps *taps, int channel, bool is_half)
{
    unsigned largest = jc_float_word(is_half ? HALF_LEAST_NORMAL : FLT_MIN);
    float values[4];

#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        values[i] = load_float(taps->texels[i], channel, is_half);

        unsigned size = jc_float_word(values[i]) & INT_MAX;
        largest = size > largest ? size : largest;
    }
    if (JC_UNLIKELY(largest >= jc_float_word(INFINITY)))
        return (double)values[0] + values[1] + values[2] + values[3];

    int exponent = (int)(largest >> FLOAT_FRACTION) - (FLT_MAX_EXP - 1);
    int place = exponent - (is_half ? JC_HALF_FRACTION : FLOAT_FRACTION) - GUARD_BITS;
    long sum = 0;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        sum += taps->weights[i] * (long)(values[i] * jc_power_of_two(-place));
    return (double)sum * jc_power_of_two(place - JC_WEIGHT_BITS);
}

JC_INLINE unsigned blend_floats(const struct jc_taps *planes, int count, int channel, bool is_half)
{
    double sum = weighted_sum(&planes[0], channel, is_half);

    if (count > 1)
        sum += weighted_sum(&planes[1], channel, is_half);
    if (is_half)
        return jc_float_word((float)(round(sum / half_place(sum)) * half_place(sum)));

    /* Setting the last bit sends a tie away from zero, and moves nothing else. */
    unsigned long long bits = jc_double_bits(sum);
    bits |= sum != 0 && isfinite(sum);
    memcpy(&sum, &bits, sizeof sum);
    return jc_float_word((float)sum);
}

static __attribute__((noinline)) uint4 blend_channels(const struct jc_texel_format *format,
                                                      const struct jc_taps *planes, int count)
{
    unsigned words[4] = {0};

    for (int i = 0; i < format->channels; i++)
        words[i] = format->bits == 16 ? blend_floats(planes, count, i, true)
                                      : blend_floats(planes, count, i, false);
    return jc_texel_result(words[0], words[1], words[2], words[3]);
}

uint4 jc_texel_blend(const struct jc_texel_format *format, const struct jc_taps *planes, int count)
{
    if (format->shortcut == JC_TEXEL_WORD)
        return jc_texel_result(blend_floats(planes, count, 0, false), 0, 0, 0);
    return format->kind == cudaChannelFormatKindFloat ? blend_channels(format, planes, count)
                                                      : blend_integers(format, planes, count);
}
