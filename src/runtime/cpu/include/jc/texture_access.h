/* Part of texture.h: what kernels call, as typed wrappers of a few C functions. */
#ifndef JC_TEXTURE_ACCESS_H
#define JC_TEXTURE_ACCESS_H

#include "../vector_types.h"
#include "qualifiers.h"

#include <stddef.h>

JC_BEGIN_C

/* Each gives four channels, as integers or as the bits of floats. */
uint4 jc_texture_fetch(unsigned long long texture, int index);
uint4 jc_texture_sample(unsigned long long texture, float x, float y, int layer);
uint4 jc_texture_sample_3d(unsigned long long texture, float x, float y, float z);
uint4 jc_texture_sample_cube(unsigned long long texture, float x, float y, float z, int layer);
uint4 jc_texture_gather(unsigned long long texture, float x, float y, int channel);

/* `at.x` is in bytes, and `boundary` is a cudaSurfaceBoundaryMode. */
uint4 jc_surface_read(unsigned long long surface, int3 at, size_t size, int boundary);
void jc_surface_write(unsigned long long surface, int3 at, size_t size, int boundary, uint4 bytes);

JC_END_C

#ifdef __cplusplus
extern "C++" {

#include <type_traits>

/* The type of one channel of a scalar or of a vector. */
template <class Texel, class = void> struct jc_channel {
    typedef Texel type;
};

template <class Texel> struct jc_channel<Texel, decltype((void)sizeof(Texel().x))> {
    typedef decltype(Texel().x) type;
};

/* Describes an element type. Those that a texture cannot hold get cudaChannelFormatKindNone. */
template <class Texel> inline cudaChannelFormatDesc cudaCreateChannelDesc()
{
    typedef typename jc_channel<Texel>::type Channel;
    int bits = 8 * sizeof(Channel);
    int count = 8 * sizeof(Texel) / bits;

    if (!std::is_arithmetic<Channel>::value || bits > 32 || count == 3 || count > 4)
        return {0, 0, 0, 0, cudaChannelFormatKindNone};
    return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 2 ? bits : 0,
            std::is_floating_point<Channel>::value ? cudaChannelFormatKindFloat
            : std::is_signed<Channel>::value       ? cudaChannelFormatKindSigned
                                                   : cudaChannelFormatKindUnsigned};
}

#define JC_HALF_CHANNELS(name, ...)                                                                \
    inline cudaChannelFormatDesc name()                                                            \
    {                                                                                              \
        return {__VA_ARGS__, cudaChannelFormatKindFloat};                                          \
    }

JC_HALF_CHANNELS(cudaCreateChannelDescHalf, 16, 0, 0, 0)
JC_HALF_CHANNELS(cudaCreateChannelDescHalf1, 16, 0, 0, 0)
JC_HALF_CHANNELS(cudaCreateChannelDescHalf2, 16, 16, 0, 0)
JC_HALF_CHANNELS(cudaCreateChannelDescHalf4, 16, 16, 16, 16)

#undef JC_HALF_CHANNELS

#ifdef __CUDACC__

template <class Texel> JC_INLINE Texel jc_texel(uint4 channels)
{
    const size_t size = sizeof(typename jc_channel<Texel>::type);
    typedef typename std::conditional<size == 2, unsigned short, unsigned>::type Wide;
    typedef typename std::conditional<size == 1, unsigned char, Wide>::type Bits;
    const Bits parts[] = {(Bits)channels.x, (Bits)channels.y, (Bits)channels.z, (Bits)channels.w};
    Texel texel;

    static_assert(size <= 4 && sizeof texel <= 4 * size, "a texture cannot hold this type");
    __builtin_memcpy((void *)&texel, parts, sizeof texel);
    return texel;
}

/* Each function returns its texel, or stores it through a first argument. */
#define JC_TEXTURE_FUNCTION(name, call, ...)                                                       \
    template <class Texel> JC_INLINE Texel name(cudaTextureObject_t texture, __VA_ARGS__)          \
    {                                                                                              \
        return jc_texel<Texel>(call);                                                              \
    }                                                                                              \
    template <class Texel>                                                                         \
    JC_INLINE void name(Texel *texel, cudaTextureObject_t texture, __VA_ARGS__)                    \
    {                                                                                              \
        *texel = jc_texel<Texel>(call);                                                            \
    }

/* As on a GPU, tex1D samples the top edge of a single row, so a vertical border is blended in. */
JC_TEXTURE_FUNCTION(tex1Dfetch, jc_texture_fetch(texture, x), int x)
JC_TEXTURE_FUNCTION(tex1D, jc_texture_sample(texture, x, 0, 0), float x)
JC_TEXTURE_FUNCTION(tex2D, jc_texture_sample(texture, x, y, 0), float x, float y)
JC_TEXTURE_FUNCTION(tex3D, jc_texture_sample_3d(texture, x, y, z), float x, float y, float z)
JC_TEXTURE_FUNCTION(tex1DLayered, jc_texture_sample(texture, x, 0.5f, layer), float x, int layer)
JC_TEXTURE_FUNCTION(tex2DLayered, jc_texture_sample(texture, x, y, layer), float x, float y,
                    int layer)
JC_TEXTURE_FUNCTION(texCubemap, jc_texture_sample_cube(texture, x, y, z, 0), float x, float y,
                    float z)
JC_TEXTURE_FUNCTION(texCubemapLayered, jc_texture_sample_cube(texture, x, y, z, layer), float x,
                    float y, float z, int layer)
JC_TEXTURE_FUNCTION(tex2Dgather, jc_texture_gather(texture, x, y, channel), float x, float y,
                    int channel = 0)

#undef JC_TEXTURE_FUNCTION

template <class Texel>
JC_INLINE Texel jc_surface_texel(cudaSurfaceObject_t surface, int3 at, int boundary)
{
    static_assert(sizeof(Texel) <= sizeof(uint4), "a surface cannot hold this type");
    uint4 bytes = jc_surface_read(surface, at, sizeof(Texel), boundary);
    Texel texel;

    __builtin_memcpy((void *)&texel, &bytes, sizeof texel);
    return texel;
}

#define JC_SURFACE_FUNCTIONS(name, at, ...)                                                        \
    template <class Texel>                                                                         \
    JC_INLINE Texel name##read(cudaSurfaceObject_t surface, __VA_ARGS__,                           \
                               cudaSurfaceBoundaryMode boundary = cudaBoundaryModeTrap)            \
    {                                                                                              \
        return jc_surface_texel<Texel>(surface, at, boundary);                                     \
    }                                                                                              \
    template <class Texel>                                                                         \
    JC_INLINE void name##read(Texel *texel, cudaSurfaceObject_t surface, __VA_ARGS__,              \
                              cudaSurfaceBoundaryMode boundary = cudaBoundaryModeTrap)             \
    {                                                                                              \
        *texel = jc_surface_texel<Texel>(surface, at, boundary);                                   \
    }                                                                                              \
    template <class Texel>                                                                         \
    JC_INLINE void name##write(Texel texel, cudaSurfaceObject_t surface, __VA_ARGS__,              \
                               cudaSurfaceBoundaryMode boundary = cudaBoundaryModeTrap)            \
    {                                                                                              \
        static_assert(sizeof(Texel) <= sizeof(uint4), "a surface cannot hold this type");          \
        uint4 bytes = {};                                                                          \
        __builtin_memcpy(&bytes, &texel, sizeof texel);                                            \
        jc_surface_write(surface, at, sizeof texel, boundary, bytes);                              \
    }

JC_SURFACE_FUNCTIONS(surf1D, (int3{x, 0, 0}), int x)
JC_SURFACE_FUNCTIONS(surf2D, (int3{x, y, 0}), int x, int y)
JC_SURFACE_FUNCTIONS(surf3D, (int3{x, y, z}), int x, int y, int z)
JC_SURFACE_FUNCTIONS(surf1DLayered, (int3{x, 0, layer}), int x, int layer)
JC_SURFACE_FUNCTIONS(surf2DLayered, (int3{x, y, layer}), int x, int y, int layer)
JC_SURFACE_FUNCTIONS(surfCubemap, (int3{x, y, face}), int x, int y, int face)
JC_SURFACE_FUNCTIONS(surfCubemapLayered, (int3{x, y, layerFace}), int x, int y, int layerFace)

#undef JC_SURFACE_FUNCTIONS

#endif
}
#endif
#endif
