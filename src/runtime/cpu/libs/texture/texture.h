/* What a texture or surface handle stands for. */
#ifndef JC_CPU_LIBS_TEXTURE_TEXTURE_H
#define JC_CPU_LIBS_TEXTURE_TEXTURE_H

#include "cpu/libs/texture/array.h"

struct jc_texture {
    bool is_surface;
    struct jc_image image;
    struct cudaResourceDesc resource;
    struct cudaTextureDesc sampling;
};

/* In a kernel. A handle that is not a live object of that kind faults the kernel. */
const struct jc_texture *jc_texture_in_use(unsigned long long handle, bool is_surface);

#endif
