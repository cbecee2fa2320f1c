/* Turns stored texels into what a kernel receives, one by one or blended. Which texels, and with
 * what weights, is left to texture_sample.c. */
#ifndef JC_CPU_LIBS_TEXTURE_TEXEL_H
#define JC_CPU_LIBS_TEXTURE_TEXEL_H

#include "cpu/include/jc/texture.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { JC_WEIGHT_BITS = 8, JC_WHOLE_WEIGHT = 1 << JC_WEIGHT_BITS };

/* The formats that have code of their own, for speed. */
enum jc_texel_shortcut {
    JC_TEXEL_OTHER,
    JC_TEXEL_WORD,  /* one channel of 32 bits */
    JC_TEXEL_WORDS, /* four of them */
    JC_TEXEL_BYTES, /* four unsigned bytes, read as integers */
};

struct jc_texel_format {
    enum jc_texel_shortcut shortcut;
    enum cudaChannelFormatKind kind;
    int channels, bits;
    bool is_normalized;
    _Alignas(16) char border[16]; /* the border's colour, as a stored texel */
};

/* The texels of one plane that a filter blends. One without weight must be all zeros. */
struct jc_taps {
    const char *texels[4];
    int weights[4];
};

struct jc_texel_format jc_texel_format(const struct cudaChannelFormatDesc *stored,
                                       const struct cudaTextureDesc *sampling);

uint4 jc_texel_read_other(const struct jc_texel_format *format, const char *texel);

static inline unsigned jc_float_word(float value)
{
    unsigned word;

    memcpy(&word, &value, sizeof word);
    return word;
}

/* Halves go straight to the two registers that return them; four members would go by memory. */
static inline uint4 jc_texel_result(unsigned x, unsigned y, unsigned z, unsigned w)
{
    const uint64_t halves[] = {x | (uint64_t)y << 32, z | (uint64_t)w << 32};
    uint4 result;

    memcpy(&result, halves, sizeof result);
    return result;
}

static inline uint4 jc_texel_read(const struct jc_texel_format *format, const char *texel)
{
    const unsigned *words = (const unsigned *)texel;
    const unsigned char *bytes = (const unsigned char *)texel;

    if (format->shortcut == JC_TEXEL_WORD)
        return jc_texel_result(words[0], 0, 0, 0);
    if (format->shortcut == JC_TEXEL_WORDS)
        return jc_texel_result(words[0], words[1], words[2], words[3]);
    if (format->shortcut == JC_TEXEL_BYTES)
        return jc_texel_result(bytes[0], bytes[1], bytes[2], bytes[3]);
    return jc_texel_read_other(format, texel);
}

/* The weights of all `count` planes add up to JC_WHOLE_WEIGHT. */
uint4 jc_texel_blend(const struct jc_texel_format *format, const struct jc_taps *planes, int count);

#endif
