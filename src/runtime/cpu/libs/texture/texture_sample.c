/* A kernel's texture fetches: which texels they read, and with what weights. Coordinates have the
 * few bits that a GPU's texture unit gives them (as measured on an H100). */
#include "cpu/check/quick.h"
#include "cpu/include/jc/library.h"
#include "cpu/libs/texture/cube.h"
#include "cpu/libs/texture/texture.h"

#include <float.h>
#include <math.h>

#define OUT_OF_LINE static __attribute__((noinline))

enum {
    WHOLE = JC_WHOLE_WEIGHT,
    POSITION_BITS = 22,
    OUTSIDE = -1 /* the index of a texel in the border */
};

/* The first of the two texels around a coordinate, and the weight of the second. */
struct span {
    long first;
    int weight;
};

static const _Alignas(16) char no_texel[16];

JC_INLINE const char *texel_at(const struct jc_image *image, long x, long y, long z)
{
    return image->data + ((size_t)z * image->height + (size_t)y) * image->pitch +
           (size_t)x * image->element_size;
}

/* Whether the texels from `first` to `last` may be read without a check. */
JC_INLINE bool are_plain(const char *first, const char *last)
{
    const struct jc_allocation *allocation = jc_quick_allocation((uintptr_t)first, false);

    if (JC_LIKELY(allocation &&
                  (uintptr_t)first - allocation->plain_start < allocation->plain_size &&
                  (uintptr_t)last - allocation->plain_start < allocation->plain_size))
        return true;
    return jc_program.checks == JC_CHECKS_OFF;
}

/* Any index may be OUTSIDE. */
JC_INLINE const char *checked_texel(const struct jc_texture *texture, long x, long y, long z)
{
    if (x == OUTSIDE || y == OUTSIDE || z == OUTSIDE)
        return texture->format.border;

    const char *texel = texel_at(&texture->image, x, y, z);
    if (!are_plain(texel, texel) && !jc_quick_passes(texel, texture->image.element_size, false))
        jc_check_read(texel, texture->image.element_size);
    return texel;
}

OUT_OF_LINE uint4 read_checked(const struct jc_texture *texture, long x, long y, long z)
{
    return jc_texel_read(&texture->format, checked_texel(texture, x, y, z));
}

/* For a texel that is within the image. */
JC_INLINE uint4 read_inside(const struct jc_texture *texture, long x, long y, long z)
{
    const char *texel = texel_at(&texture->image, x, y, z);

    if (JC_LIKELY(are_plain(texel, texel)))
        return jc_texel_read(&texture->format, texel);
    return read_checked(texture, x, y, z);
}

JC_INLINE bool is_below(long index, long end)
{
    return (unsigned long)index < (unsigned long)end;
}

JC_INLINE long address(const struct jc_axis *axis, long index)
{
    long size = axis->size;

    if (is_below(index, size))
        return index;

    switch (axis->mode) {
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

/* Negative floats and NaNs have larger bits than any positive number. */
JC_INLINE bool is_inside(const struct jc_axis *axis, float coordinate)
{
    return jc_float_word(coordinate) < jc_float_word(axis->end);
}

/* A coordinate in texels, with POSITION_BITS places. */
JC_INLINE long position_inside(const struct jc_axis *axis, float coordinate)
{
    return ((long)(coordinate * (1 << POSITION_BITS)) & axis->kept) * axis->scale;
}

/* The same for any coordinate. One that is far away moves closer by whole periods of a mirror. */
static long position_outside(const struct jc_axis *axis, float coordinate)
{
    const float far = 0x1p25F;
    double at = fabsf(coordinate) >= FLT_MIN ? coordinate : 0;

    if (fabs(at) >= far)
        at = copysign(far, at);
    if (fabs(at) > 4 && axis->scale > 1)
        at = copysign(2, at) + fmod(at, 2);
    at *= 1 << POSITION_BITS;
    return (((long)at - (at < (double)(long)at)) & axis->kept) * axis->scale;
}

JC_INLINE long nearest_inside(const struct jc_axis *axis, float coordinate)
{
    return position_inside(axis, coordinate) >> POSITION_BITS;
}

JC_INLINE long nearest(const struct jc_axis *axis, float coordinate)
{
    if (is_inside(axis, coordinate))
        return nearest_inside(axis, coordinate);
    if (axis->mode == cudaAddressModeClamp)
        return coordinate > 0 ? axis->size - 1 : 0;
    return address(axis, position_outside(axis, coordinate) >> POSITION_BITS);
}

JC_INLINE struct span surrounding(const struct jc_axis *axis, float coordinate)
{
    enum { DROPPED = POSITION_BITS - JC_WEIGHT_BITS };
    long position = JC_LIKELY(is_inside(axis, coordinate)) ? position_inside(axis, coordinate)
                                                           : position_outside(axis, coordinate);
    long fixed = ((position + (1 << (DROPPED - 1))) >> DROPPED) - WHOLE / 2;

    return (struct span){fixed >> JC_WEIGHT_BITS, (int)(fixed & (WHOLE - 1))};
}

/* Where both texels are the same one at the edge, the first takes all the weight. */
static int edge_weight(const struct jc_axis *axis, struct span span)
{
    return axis->mode == cudaAddressModeClamp && !is_below(span.first, axis->size - 1)
               ? 0
               : span.weight;
}

JC_INLINE int share(int weight, int fraction)
{
    return (int)((unsigned)(weight * fraction + WHOLE / 2) / WHOLE);
}

/* Divides a plane's weight between two columns, then each column's between two rows. */
JC_INLINE void weigh(struct jc_taps *taps, int weight, int x, int y)
{
    int right = share(weight, x);

    taps->weights[0] = share(weight - right, WHOLE - y);
    taps->weights[3] = share(right, y);
    taps->weights[1] = right - taps->weights[3];
    taps->weights[2] = weight - right - taps->weights[0];
}

OUT_OF_LINE void collect_checked(const struct jc_texture *texture, struct span x, struct span y,
                                 long z, int weight, struct jc_taps *taps)
{
    const struct jc_axis *axes = texture->axes;

    weigh(taps, weight, edge_weight(&axes[0], x), edge_weight(&axes[1], y));
    for (int i = 0; i < 4; i++)
        taps->texels[i] = taps->weights[i]
                              ? checked_texel(texture, address(&axes[0], x.first + i % 2),
                                              address(&axes[1], y.first + i / 2), z)
                              : no_texel;
}

JC_INLINE void collect(const struct jc_texture *texture, struct span x, struct span y, long z,
                       int weight, struct jc_taps *taps)
{
    const struct jc_image *image = &texture->image;

    if (JC_LIKELY(is_below(x.first, texture->axes[0].size - 1) &&
                  is_below(y.first, texture->axes[1].size - 1) && z != OUTSIDE)) {
        const char *upper = texel_at(image, x.first, y.first, z), *lower = upper + image->pitch;

        if (JC_LIKELY(are_plain(upper, lower + image->element_size))) {
            weigh(taps, weight, x.weight, y.weight);
            taps->texels[0] = taps->weights[0] ? upper : no_texel;
            taps->texels[1] = taps->weights[1] ? upper + image->element_size : no_texel;
            taps->texels[2] = taps->weights[2] ? lower : no_texel;
            taps->texels[3] = taps->weights[3] ? lower + image->element_size : no_texel;
            return;
        }
    }
    collect_checked(texture, x, y, z, weight, taps);
}

OUT_OF_LINE uint4 filter_plane(const struct jc_texture *texture, float x, float y, long z)
{
    struct jc_taps taps;

    collect(texture, surrounding(&texture->axes[0], x), surrounding(&texture->axes[1], y), z, WHOLE,
            &taps);
    return jc_texel_blend(&texture->format, &taps, 1);
}

OUT_OF_LINE uint4 filter_volume(const struct jc_texture *texture, float x, float y, float z)
{
    const struct jc_axis *axes = texture->axes;
    struct span columns = surrounding(&axes[0], x), rows = surrounding(&axes[1], y);
    struct span layers = surrounding(&axes[2], z);
    int weight = edge_weight(&axes[2], layers);
    struct jc_taps planes[2];

    collect(texture, columns, rows, address(&axes[2], layers.first), WHOLE - weight, &planes[0]);
    collect(texture, columns, rows, address(&axes[2], layers.first + 1), weight, &planes[1]);
    return jc_texel_blend(&texture->format, planes, 2);
}

/* At a corner of the cube three texels meet, and they share the weight of the fourth. */
static uint4 filter_across_faces(const struct jc_texture *texture, struct jc_cube_point point,
                                 long first_face)
{
    long size = texture->axes[0].size;
    struct span x = surrounding(&texture->axes[0], point.x);
    struct span y = surrounding(&texture->axes[1], point.y);
    struct jc_taps taps;

    weigh(&taps, WHOLE, x.weight, y.weight);
    if (!is_below(x.first, size - 1) && !is_below(y.first, size - 1)) {
        int missing = (x.first >= 0) + 2 * (y.first >= 0);
        int third = (taps.weights[missing] + 1) / 3;

        taps.weights[missing ^ 1] += third;
        taps.weights[missing ^ 2] += third;
        taps.weights[missing ^ 3] += taps.weights[missing] - 2 * third;
        taps.weights[missing] = 0;
    }
    for (int i = 0; i < 4; i++) {
        struct jc_cube_texel texel = {point.face, x.first + i % 2, y.first + i / 2};

        taps.texels[i] = no_texel;
        if (taps.weights[i] == 0)
            continue;
        if (!is_below(texel.x, size) || !is_below(texel.y, size))
            texel = jc_cube_fold(texel, size);
        taps.texels[i] = checked_texel(texture, texel.x, texel.y, first_face + texel.face);
    }
    return jc_texel_blend(&texture->format, &taps, 1);
}

OUT_OF_LINE uint4 sample_outside(const struct jc_texture *texture, float x, float y, long z)
{
    return read_checked(texture, nearest(&texture->axes[0], x), nearest(&texture->axes[1], y), z);
}

/* `z` is within the image. */
JC_INLINE uint4 sample_point(const struct jc_texture *texture, float x, float y, long z)
{
    const struct jc_axis *axes = texture->axes;

    if (JC_LIKELY(is_inside(&axes[0], x) && is_inside(&axes[1], y)))
        return read_inside(texture, nearest_inside(&axes[0], x), nearest_inside(&axes[1], y), z);
    return sample_outside(texture, x, y, z);
}

OUT_OF_LINE uint4 sample_outside_volume(const struct jc_texture *texture, float x, float y, float z)
{
    return sample_outside(texture, x, y, nearest(&texture->axes[2], z));
}

JC_INLINE bool is_filtered(const struct jc_texture *texture)
{
    return texture->sampling.filterMode == cudaFilterModeLinear;
}

JC_INLINE uint4 sample_plane(const struct jc_texture *texture, float x, float y, long z)
{
    return is_filtered(texture) ? filter_plane(texture, x, y, z) : sample_point(texture, x, y, z);
}

JC_INLINE long clamp_layer(int layer, long count)
{
    return is_below(layer, count) ? layer : count - 1;
}

uint4 jc_texture_fetch(unsigned long long texture, int index)
{
    const struct jc_texture *object = jc_texture_in_use(texture, false);

    return is_below(index, object->axes[0].size) ? read_inside(object, index, 0, 0) : (uint4){0};
}

uint4 jc_texture_sample(unsigned long long texture, float x, float y, int layer)
{
    const struct jc_texture *object = jc_texture_in_use(texture, false);

    if (object->shape != JC_TEXTURE_GRID)
        return (uint4){0};
    return sample_plane(object, x, y, clamp_layer(layer, object->axes[2].size));
}

uint4 jc_texture_sample_3d(unsigned long long texture, float x, float y, float z)
{
    const struct jc_texture *object = jc_texture_in_use(texture, false);

    if (object->shape != JC_TEXTURE_GRID)
        return (uint4){0};
    if (is_filtered(object))
        return filter_volume(object, x, y, z);
    if (JC_LIKELY(is_inside(&object->axes[2], z)))
        return sample_point(object, x, y, nearest_inside(&object->axes[2], z));
    return sample_outside_volume(object, x, y, z);
}

uint4 jc_texture_sample_cube(unsigned long long texture, float x, float y, float z, int layer)
{
    const struct jc_texture *object = jc_texture_in_use(texture, false);

    if (object->shape != JC_TEXTURE_CUBE)
        return (uint4){0};

    struct jc_cube_point point = jc_cube_project(x, y, z);
    long first_face = JC_CUBE_FACES * clamp_layer(layer, object->axes[2].size / JC_CUBE_FACES);
    if (is_filtered(object) && object->sampling.seamlessCubemap)
        return filter_across_faces(object, point, first_face);
    return sample_plane(object, point.x, point.y, first_face + point.face);
}

uint4 jc_texture_gather(unsigned long long texture, float x, float y, int channel)
{
    static const int corners[4][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    const struct jc_texture *object = jc_texture_in_use(texture, false);
    long column = surrounding(&object->axes[0], x).first;
    long row = surrounding(&object->axes[1], y).first;
    unsigned words[4] = {0};

    for (int i = 0; i < 4 && object->shape == JC_TEXTURE_GRID; i++) {
        uint4 texel = read_checked(object, address(&object->axes[0], column + corners[i][0]),
                                   address(&object->axes[1], row + corners[i][1]), 0);
        words[i] = (unsigned[]){texel.x, texel.y, texel.z, texel.w}[channel & 3];
    }
    return (uint4){words[0], words[1], words[2], words[3]};
}
