/* A kernel's texture fetches. Coordinates, weights and sums have the few bits that a GPU's texture
 * unit gives them (as measured on an H100), since programs can see the difference. */
#include "cpu/include/jc/library.h"
#include "cpu/include/jc/math_narrow.h"
#include "cpu/libs/texture/texture.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    WHOLE = 256,    /* weights are fractions of this */
    GUARD_BITS = 4, /* what the filter keeps below the last place of its largest texel */
    OUTSIDE = -1    /* the index of a texel in the border */
};

/* Channels as stored: an integer is not yet normalised. */
struct texel {
    double channels[4];
};

/* The two texels around a coordinate, and the weight of the second. */
struct span {
    long index[2];
    int weight;
};

/* The texels of one plane that a filter blends. */
struct taps {
    struct texel texels[4];
    int weights[4];
    int count;
};

static int channel_count(const struct jc_image *image)
{
    return image->format.z ? 4 : 1 + (image->format.y != 0);
}

static bool is_signed(const struct jc_image *image)
{
    return image->format.f == cudaChannelFormatKindSigned;
}

/* The integer of that many bits that is normalised to 1. */
static double full_scale(const struct jc_image *image, int bits)
{
    return (double)((1LL << (bits - is_signed(image))) - 1);
}

static double decode(const struct cudaChannelFormatDesc *format, const char *bytes)
{
    bool has_sign = format->f == cudaChannelFormatKindSigned;

    if (format->f == cudaChannelFormatKindFloat)
        return format->x == 32 ? *(const float *)bytes
                               : jc_widen(*(const unsigned short *)bytes, JC_HALF_FRACTION);
    if (format->x == 8)
        return has_sign ? *(const signed char *)bytes : *(const unsigned char *)bytes;
    if (format->x == 16)
        return has_sign ? *(const short *)bytes : *(const unsigned short *)bytes;
    return has_sign ? (double)*(const int *)bytes : (double)*(const unsigned *)bytes;
}

/* The value of the last of `fraction_bits` places in a number of that size. */
static double last_place(double size, int fraction_bits)
{
    int least = fraction_bits == JC_HALF_FRACTION ? -14 : FLT_MIN_EXP - 1;
    int exponent = (int)(jc_double_bits(fabs(size)) >> 52) - 1023;

    return jc_power_of_two((exponent > least ? exponent : least) - fraction_bits);
}

/* The border colour is first brought into the texture's own format. */
static double border_channel(const struct jc_texture *texture, int channel)
{
    const struct jc_image *image = &texture->image;
    const float *colour = &texture->sampling.borderColor[channel];

    if (texture->sampling.readMode == cudaReadModeNormalizedFloat) {
        double within = fmin(fmax(*colour, is_signed(image) ? -1 : 0), 1);
        return trunc(within * full_scale(image, image->format.x) + copysign(0.49, within));
    }
    if (image->format.f == cudaChannelFormatKindFloat && image->format.x == 16) {
        double place = last_place(*colour, JC_HALF_FRACTION);
        return trunc(*colour / place) * place;
    }
    return decode(&image->format, (const char *)colour);
}

static struct texel load(const struct jc_texture *texture, long x, long y, long z)
{
    const struct jc_image *image = &texture->image;
    struct texel texel = {{0}};

    if (x == OUTSIDE || y == OUTSIDE || z == OUTSIDE) {
        for (int i = 0; i < channel_count(image); i++)
            texel.channels[i] = border_channel(texture, i);
        return texel;
    }

    const char *bytes = image->data + ((size_t)z * image->height + (size_t)y) * image->pitch +
                        (size_t)x * image->element_size;
    jc_check_read(bytes, image->element_size);
    for (int i = 0; i < channel_count(image); i++)
        texel.channels[i] = decode(&image->format, bytes + i * image->format.x / 8);
    return texel;
}

static unsigned float_bits(double value)
{
    float narrowed = (float)value;
    unsigned bits;

    memcpy(&bits, &narrowed, sizeof bits);
    return bits;
}

/* A stored channel as the kernel receives it. */
static unsigned encode(const struct jc_texture *texture, double value)
{
    const struct jc_image *image = &texture->image;

    if (texture->sampling.readMode == cudaReadModeNormalizedFloat)
        return float_bits(fmax(value / full_scale(image, image->format.x), -1));
    if (image->format.f == cudaChannelFormatKindFloat)
        return float_bits(value);
    return (unsigned)(long long)value;
}

static uint4 encode_texel(const struct jc_texture *texture, struct texel texel)
{
    return (uint4){encode(texture, texel.channels[0]), encode(texture, texel.channels[1]),
                   encode(texture, texel.channels[2]), encode(texture, texel.channels[3])};
}

/* Wrapping and mirroring need normalised coordinates. */
static enum cudaTextureAddressMode address_mode(const struct jc_texture *texture, int axis)
{
    enum cudaTextureAddressMode mode = texture->sampling.addressMode[axis];

    return texture->sampling.normalizedCoords || mode == cudaAddressModeBorder
               ? mode
               : cudaAddressModeClamp;
}

static long address(enum cudaTextureAddressMode mode, long index, long size)
{
    if (index >= 0 && index < size)
        return index;

    switch (mode) {
    case cudaAddressModeWrap:
        return (index % size + size) % size;
    case cudaAddressModeMirror:
        index = (index < 0 ? -1 - index : index) % (2 * size);
        return index < size ? index : 2 * size - 1 - index;
    case cudaAddressModeBorder:
        return OUTSIDE;
    default:
        return index < 0 ? 0 : size - 1;
    }
}

/* A coordinate in texels. */
static double position(const struct jc_texture *texture, float coordinate, long size)
{
    /* Any float beyond this is an even whole number, and so wraps and mirrors as this does. */
    const double far = 1 << 25;
    double at = fabsf(coordinate) >= FLT_MIN ? coordinate : 0;

    if (fabs(at) > far)
        at = copysign(far, at);
    if (!texture->sampling.normalizedCoords)
        return at;

    double steps = size > 8192 ? 1 << 22 : 1 << 21;
    return floor(at * steps) / steps * (double)size;
}

static long nearest(const struct jc_texture *texture, int axis, float coordinate, size_t size)
{
    long index = (long)floor(position(texture, coordinate, (long)size));

    return address(address_mode(texture, axis), index, (long)size);
}

static struct span surrounding(const struct jc_texture *texture, int axis, float coordinate,
                               size_t size)
{
    enum cudaTextureAddressMode mode = address_mode(texture, axis);
    long fixed = (long)floor((position(texture, coordinate, (long)size) - 0.5) * WHOLE + 0.5);
    int weight = (int)(fixed & (WHOLE - 1));
    long first = (fixed - weight) / WHOLE;
    struct span span = {{address(mode, first, (long)size), address(mode, first + 1, (long)size)},
                        weight};

    if (mode == cudaAddressModeClamp && span.index[0] == span.index[1])
        span.weight = 0;
    return span;
}

static int share(int weight, int fraction)
{
    return (weight * fraction + WHOLE / 2) / WHOLE;
}

/* Divides a plane's weight between two columns, then each column's between two rows. */
static void collect(const struct jc_texture *texture, const struct span *x, const struct span *y,
                    long z, int weight, struct taps *taps)
{
    int right = share(weight, x->weight);
    int upper_left = share(weight - right, WHOLE - y->weight);
    int lower_right = share(right, y->weight);
    int weights[] = {upper_left, right - lower_right, weight - right - upper_left, lower_right};

    taps->count = 0;
    for (int corner = 0; corner < 4; corner++) {
        if (weights[corner] == 0)
            continue;
        taps->texels[taps->count] = load(texture, x->index[corner % 2], y->index[corner / 2], z);
        taps->weights[taps->count++] = weights[corner];
    }
}

/* Floats are cut to a common last place before they are summed; integers are far above it. */
static double weighted_sum(const struct taps *taps, int channel, int fraction_bits)
{
    double largest = 0;
    double sum = 0;

    for (int i = 0; i < taps->count; i++)
        if (fabs(taps->texels[i].channels[channel]) > largest)
            largest = fabs(taps->texels[i].channels[channel]);

    double place = last_place(largest, fraction_bits) / (1 << GUARD_BITS);
    for (int i = 0; i < taps->count; i++)
        sum += taps->weights[i] * trunc(taps->texels[i].channels[channel] / place);
    return sum * place / WHOLE;
}

static uint4 filter(const struct jc_texture *texture, float x, float y, struct span z)
{
    const struct jc_image *image = &texture->image;
    bool is_float = image->format.f == cudaChannelFormatKindFloat;
    int fraction_bits = is_float && image->format.x == 16 ? JC_HALF_FRACTION : FLT_MANT_DIG - 1;
    struct span columns = surrounding(texture, 0, x, image->width);
    struct span rows = surrounding(texture, 1, y, image->height);
    struct taps planes[2];
    unsigned words[4] = {0};

    collect(texture, &columns, &rows, z.index[0], WHOLE - z.weight, &planes[0]);
    collect(texture, &columns, &rows, z.index[1], z.weight, &planes[1]);
    for (int i = 0; i < channel_count(image); i++) {
        double sum =
            weighted_sum(&planes[0], i, fraction_bits) + weighted_sum(&planes[1], i, fraction_bits);
        if (is_float) {
            double place = last_place(sum, fraction_bits);
            words[i] = float_bits(round(sum / place) * place);
        } else {
            /* Normalised integers are filtered to 16 bits. */
            double scale = full_scale(image, 16);
            double steps = floor(sum * scale / full_scale(image, image->format.x) + 0.5);
            words[i] = float_bits(fmax(steps / scale, -1));
        }
    }
    return (uint4){words[0], words[1], words[2], words[3]};
}

static uint4 sample_point(const struct jc_texture *texture, float x, float y, long z)
{
    long column = nearest(texture, 0, x, texture->image.width);
    long row = nearest(texture, 1, y, texture->image.height);

    return encode_texel(texture, load(texture, column, row, z));
}

uint4 jc_texture_fetch(unsigned long long texture, int index)
{
    const struct jc_texture *object = jc_texture_in_use(texture, false);

    if (index < 0 || (size_t)index >= object->image.width)
        return (uint4){0};
    return encode_texel(object, load(object, index, 0, 0));
}

uint4 jc_texture_sample(unsigned long long texture, float x, float y, int layer)
{
    const struct jc_texture *object = jc_texture_in_use(texture, false);
    long z = (unsigned)layer < object->image.depth ? layer : (long)object->image.depth - 1;

    /* Linear memory answers only tex1Dfetch. */
    if (object->resource.resType == cudaResourceTypeLinear)
        return (uint4){0};
    if (object->sampling.filterMode == cudaFilterModeLinear)
        return filter(object, x, y, (struct span){{z, z}, 0});
    return sample_point(object, x, y, z);
}

uint4 jc_texture_sample_3d(unsigned long long texture, float x, float y, float z)
{
    const struct jc_texture *object = jc_texture_in_use(texture, false);

    if (object->sampling.filterMode == cudaFilterModeLinear)
        return filter(object, x, y, surrounding(object, 2, z, object->image.depth));
    return sample_point(object, x, y, nearest(object, 2, z, object->image.depth));
}

uint4 jc_texture_gather(unsigned long long texture, float x, float y, int channel)
{
    static const int corners[4][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    const struct jc_texture *object = jc_texture_in_use(texture, false);
    struct span columns = surrounding(object, 0, x, object->image.width);
    struct span rows = surrounding(object, 1, y, object->image.height);
    struct texel gathered;

    for (int i = 0; i < 4; i++) {
        struct texel texel =
            load(object, columns.index[corners[i][0]], rows.index[corners[i][1]], 0);
        gathered.channels[i] = texel.channels[channel & 3];
    }
    return encode_texel(object, gathered);
}
