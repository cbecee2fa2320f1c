/* What a texture or surface handle stands for. */
#ifndef JC_CPU_LIBS_TEXTURE_TEXTURE_H
#define JC_CPU_LIBS_TEXTURE_TEXTURE_H

#include "cpu/libs/texture/array.h"
#include "cpu/libs/texture/texel.h"
#include "cpu/util.h"

enum { JC_MOST_TEXTURES = 1 << 20 };

/* The functions that a texture answers. Others give zeros, as on a GPU. */
enum jc_texture_shape { JC_TEXTURE_MEMORY, JC_TEXTURE_GRID, JC_TEXTURE_CUBE };

/* A coordinate becomes a fixed-point number, loses bits by `kept`, and is multiplied by `scale`. */
struct jc_axis {
    long size;
    long kept, scale;
    float end; /* coordinates from 0 up to this are inside */
    enum cudaTextureAddressMode mode;
};

struct jc_texture {
    bool is_surface;
    enum jc_texture_shape shape;
    struct jc_image image;
    struct jc_axis axes[3];
    struct jc_texel_format format;
    struct cudaResourceDesc resource;
    struct cudaTextureDesc sampling;
};

/* Indexed by handle. Entry 0 stays empty. Kernels read the table without a lock. */
extern struct jc_texture *_Atomic jc_textures[JC_MOST_TEXTURES];

/* NULL unless the handle is a live object of that kind. */
static inline struct jc_texture *jc_texture_find(unsigned long long handle, bool is_surface)
{
    struct jc_texture *object = handle < JC_MOST_TEXTURES ? jc_textures[handle] : NULL;

    return object && object->is_surface == is_surface ? object : NULL;
}

void jc_texture_fault(bool is_surface) __attribute__((noreturn, cold));

/* In a kernel. A handle that is not a live object of that kind faults the kernel. */
static inline const struct jc_texture *jc_texture_in_use(unsigned long long handle, bool is_surface)
{
    const struct jc_texture *object = jc_texture_find(handle, is_surface);

    if (!object)
        jc_texture_fault(is_surface);
    return object;
}

#endif
