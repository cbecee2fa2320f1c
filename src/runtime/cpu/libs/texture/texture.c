/* Creates and destroys texture and surface objects. A handle is an index into one table. */
#include "cpu/libs/texture/texture.h"

#include "cpu/include/jc/library.h"

#include <float.h>
#include <math.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

enum { START_ALIGNMENT = 512, PITCH_ALIGNMENT = 32 };

/* Up to this size, a normalised coordinate keeps one bit less. */
enum { LARGEST_COARSE_SIZE = 8192 };

struct jc_texture *_Atomic jc_textures[JC_MOST_TEXTURES];

static const char *noun(bool is_surface)
{
    return is_surface ? "surface" : "texture";
}

void jc_texture_fault(bool is_surface)
{
    jc_kernel_fault(cudaErrorIllegalAddress,
                    "the %s object was never created, or has been destroyed", noun(is_surface));
}

static cudaError_t check_memory(const char *call, const struct jc_image *image)
{
    if (jc_memory_type(image->data, NULL) == cudaMemoryTypeUnregistered)
        return jc_api_fail(cudaErrorInvalidValue, call, "devPtr is not device memory");
    if ((uintptr_t)image->data % START_ALIGNMENT != 0)
        return jc_api_fail(cudaErrorInvalidValue, call, "devPtr is not a multiple of %d",
                           START_ALIGNMENT);
    if (image->pitch % PITCH_ALIGNMENT != 0 || image->width > image->pitch / image->element_size)
        return jc_api_fail(
            cudaErrorInvalidValue, call,
            "a pitch of %zu must hold a row and be a multiple of %d, as cudaMallocPitch's is",
            image->pitch, PITCH_ALIGNMENT);
    return cudaSuccess;
}

static cudaError_t find_image(const char *call, const struct cudaResourceDesc *resource,
                              struct jc_image *image)
{
    if (resource->resType == cudaResourceTypeArray)
        return jc_array_find(call, resource->res.array.array, image);
    if (resource->resType != cudaResourceTypeLinear && resource->resType != cudaResourceTypePitch2D)
        return jc_api_fail(cudaErrorInvalidValue, call, "resType is %d", resource->resType);

    /* The two kinds of resource begin with the same members. */
    *image = (struct jc_image){.data = resource->res.linear.devPtr,
                               .format = resource->res.linear.desc,
                               .height = 1,
                               .depth = 1};
    cudaError_t error = jc_format_size(call, &resource->res.linear.desc, &image->element_size);
    if (error)
        return error;

    if (resource->resType == cudaResourceTypeLinear) {
        image->width = resource->res.linear.sizeInBytes / image->element_size;
        image->pitch = (resource->res.linear.sizeInBytes | (PITCH_ALIGNMENT - 1)) + 1;
    } else {
        image->width = resource->res.pitch2D.width;
        image->height = resource->res.pitch2D.height;
        image->pitch = resource->res.pitch2D.pitchInBytes;
        if (!image->width || !image->height)
            return jc_api_fail(cudaErrorInvalidValue, call, "the width or the height is 0");
    }
    return check_memory(call, image);
}

static cudaError_t check_sampling(const char *call, const struct jc_texture *texture)
{
    bool is_integer = texture->image.format.f != cudaChannelFormatKindFloat;
    bool is_normalized = texture->sampling.readMode == cudaReadModeNormalizedFloat;
    bool is_filtered = texture->sampling.filterMode == cudaFilterModeLinear &&
                       texture->resource.resType != cudaResourceTypeLinear;

    if (texture->sampling.sRGB)
        jc_unsupported("an sRGB texture");
    if (is_normalized && (!is_integer || texture->image.format.x == 32))
        return jc_api_fail(cudaErrorInvalidNormSetting, call,
                           "cudaReadModeNormalizedFloat is for integers of 8 or 16 bits");
    if (is_filtered && is_integer && !is_normalized)
        return jc_api_fail(cudaErrorInvalidFilterSetting, call,
                           "integers can be filtered only with cudaReadModeNormalizedFloat");
    return cudaSuccess;
}

/* Works out once what each fetch needs to know. */
static void prepare_sampling(struct jc_texture *texture)
{
    const struct jc_image *image = &texture->image;
    const struct cudaTextureDesc *sampling = &texture->sampling;
    const size_t sizes[] = {image->width, image->height, image->depth};
    bool is_normalized = sampling->normalizedCoords || image->is_cubemap;

    texture->format = jc_texel_format(&image->format, sampling);
    texture->shape = image->is_cubemap ? JC_TEXTURE_CUBE : JC_TEXTURE_GRID;
    if (texture->resource.resType == cudaResourceTypeLinear)
        texture->shape = JC_TEXTURE_MEMORY;
    for (int i = 0; i < 3; i++) {
        enum cudaTextureAddressMode mode = sampling->addressMode[i];

        /* Wrapping and mirroring need normalised coordinates, and a seamless cube has no border. */
        if ((!is_normalized && mode != cudaAddressModeBorder) ||
            (image->is_cubemap && sampling->seamlessCubemap))
            mode = cudaAddressModeClamp;
        texture->axes[i] = (struct jc_axis){
            .size = (long)sizes[i],
            .kept = is_normalized && sizes[i] <= LARGEST_COARSE_SIZE ? ~1L : ~0L,
            .scale = is_normalized ? (long)sizes[i] : 1,
            .end = is_normalized ? 1 : fminf((float)sizes[i], 1 << FLT_MANT_DIG),
            .mode = mode,
        };
    }
}

/* Handles are not reused until the table has gone round, so that a stale one is noticed. */
static cudaError_t add(const char *call, const struct jc_texture *description,
                       unsigned long long *handle)
{
    static atomic_uint last;
    struct jc_texture *object = malloc(sizeof *object);

    if (object)
        *object = *description;
    for (int tries = 0; object && tries < JC_MOST_TEXTURES; tries++) {
        unsigned index = ++last % JC_MOST_TEXTURES;
        struct jc_texture *empty = NULL;
        if (index != 0 && atomic_compare_exchange_strong(&jc_textures[index], &empty, object)) {
            *handle = index;
            return cudaSuccess;
        }
    }
    free(object);
    return jc_api_fail(cudaErrorMemoryAllocation, call, "there is no room for another object");
}

/* A GPU's runtime accepts any handle here. */
static cudaError_t destroy(const char *call, unsigned long long handle, bool is_surface)
{
    if (jc_texture_find(handle, is_surface))
        free(atomic_exchange(&jc_textures[handle], NULL));
    return jc_api_enter(call);
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texture,
                                    const struct cudaResourceDesc *resource,
                                    const struct cudaTextureDesc *sampling,
                                    const struct cudaResourceViewDesc *view)
{
    cudaError_t error = jc_api_enter(__func__);

    if (error)
        return error;
    if (!texture || !resource || !sampling)
        return jc_api_fail(cudaErrorInvalidValue, __func__, "a pointer argument is null");
    if (view)
        jc_unsupported("a texture's resource view");

    struct jc_texture object = {.resource = *resource, .sampling = *sampling};
    error = find_image(__func__, resource, &object.image);
    if (!error)
        error = check_sampling(__func__, &object);
    if (error)
        return error;
    prepare_sampling(&object);
    return add(__func__, &object, texture);
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *surface,
                                    const struct cudaResourceDesc *resource)
{
    if (!surface || !resource)
        return jc_api_fail(cudaErrorInvalidValue, __func__, "a pointer argument is null");
    if (resource->resType != cudaResourceTypeArray)
        return jc_api_fail(cudaErrorInvalidValue, __func__, "a surface needs an array");

    struct jc_texture object = {.is_surface = true, .resource = *resource};
    cudaError_t error = find_image(__func__, resource, &object.image);
    return error ? error : add(__func__, &object, surface);
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture)
{
    return destroy(__func__, texture, false);
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface)
{
    return destroy(__func__, surface, true);
}

/* Copies out what an object was created from. One of the two outputs is asked for. */
static cudaError_t describe(const char *call, unsigned long long handle, bool is_surface,
                            struct cudaResourceDesc *resource, struct cudaTextureDesc *sampling)
{
    const struct jc_texture *object = jc_texture_find(handle, is_surface);
    cudaError_t sticky = jc_api_enter(call);

    if (sticky)
        return sticky;
    if (!object)
        return jc_api_fail(cudaErrorInvalidValue, call,
                           "the %s object was never created, or has been destroyed",
                           noun(is_surface));
    if (resource)
        *resource = object->resource;
    else if (sampling)
        *sampling = object->sampling;
    else
        return jc_api_fail(cudaErrorInvalidValue, call, "the first argument is null");
    return cudaSuccess;
}

cudaError_t cudaGetTextureObjectResourceDesc(struct cudaResourceDesc *resource,
                                             cudaTextureObject_t texture)
{
    return describe(__func__, texture, false, resource, NULL);
}

cudaError_t cudaGetTextureObjectTextureDesc(struct cudaTextureDesc *sampling,
                                            cudaTextureObject_t texture)
{
    return describe(__func__, texture, false, NULL, sampling);
}

cudaError_t cudaGetSurfaceObjectResourceDesc(struct cudaResourceDesc *resource,
                                             cudaSurfaceObject_t surface)
{
    return describe(__func__, surface, true, resource, NULL);
}
