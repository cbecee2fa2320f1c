/* A kernel's reads and writes through a surface object. */
#include "cpu/include/jc/library.h"
#include "cpu/libs/texture/texture.h"

#include <limits.h>
#include <string.h>

static int clamp(int value, int most)
{
    if (value < 0)
        return 0;
    return value > most ? most : value;
}

/* NULL for an access that the boundary mode drops. */
static char *locate(unsigned long long surface, int3 at, size_t size, int boundary)
{
    const struct jc_image *image = &jc_texture_in_use(surface, true)->image;
    /* The number of a layer or a face has no sign. */
    int z = at.z < 0 && (image->is_layered || image->is_cubemap) ? INT_MAX : at.z;
    int3 inside = {
        clamp(at.x, ((int)(image->pitch / size) - 1) * (int)size),
        clamp(at.y, (int)image->height - 1),
        clamp(z, (int)image->depth - 1),
    };
    bool is_outside = inside.x != at.x || inside.y != at.y || inside.z != at.z;

    if (at.x % (int)size != 0)
        jc_kernel_fault(cudaErrorMisalignedAddress,
                        "a surface's x is in bytes, and %d is not a multiple of the %zu accessed",
                        at.x, size);
    if (is_outside && boundary == cudaBoundaryModeTrap)
        jc_kernel_fault(cudaErrorIllegalAddress,
                        "(%d, %d, %d) is outside a surface of %zu bytes x %zu x %zu", at.x, at.y,
                        at.z, image->pitch, image->height, image->depth);
    if (inside.x < 0 || (is_outside && boundary == cudaBoundaryModeZero))
        return NULL;
    return image->data + ((size_t)inside.z * image->height + (size_t)inside.y) * image->pitch +
           inside.x;
}

uint4 jc_surface_read(unsigned long long surface, int3 at, size_t size, int boundary)
{
    const char *place = locate(surface, at, size, boundary);
    uint4 bytes = {0};

    if (place) {
        jc_check_read(place, size);
        memcpy(&bytes, place, size);
    }
    return bytes;
}

void jc_surface_write(unsigned long long surface, int3 at, size_t size, int boundary, uint4 bytes)
{
    char *place = locate(surface, at, size, boundary);

    if (place) {
        jc_check_write(place, size);
        memcpy(place, &bytes, size);
    }
}
