/* Allocates and describes CUDA arrays. Copies are in array_copy.c. */
#include "cpu/libs/texture/array.h"

#include "cpu/include/cuda_runtime_api.h"
#include "cpu/include/jc/library.h"
#include "cpu/libs/texture/cube.h"

#include <pthread.h>
#include <stdlib.h>

struct cudaArray {
    struct jc_image image;
    struct cudaExtent extent; /* as asked for, with 0 for a missing dimension */
    unsigned flags;
    struct cudaArray *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct cudaArray *live_arrays;

/* The link that points at `array`, or the null one that ends the list. Needs the lock. */
static struct cudaArray **link_to(const struct cudaArray *array)
{
    struct cudaArray **link = &live_arrays;

    while (*link && *link != array)
        link = &(*link)->next;
    return link;
}

bool jc_array_image(const struct cudaArray *array, struct jc_image *image)
{
    pthread_mutex_lock(&lock);
    const struct cudaArray *found = *link_to(array);
    *image = found ? found->image : (struct jc_image){0};
    pthread_mutex_unlock(&lock);
    return found != NULL;
}

bool jc_array_memory(const struct cudaArray *array, struct cudaPitchedPtr *memory,
                     size_t *element_size)
{
    struct jc_image image;

    if (!jc_array_image(array, &image))
        return false;
    *memory = (struct cudaPitchedPtr){image.data, image.pitch, image.width, image.height};
    *element_size = image.element_size;
    return true;
}

cudaError_t jc_array_find(const char *call, const struct cudaArray *array, struct jc_image *image)
{
    bool found = jc_array_image(array, image);
    cudaError_t sticky = jc_api_enter(call);

    if (sticky || found)
        return sticky;
    return jc_api_fail(cudaErrorInvalidResourceHandle, call,
                       "the array was never allocated, or has been freed");
}

cudaError_t jc_format_size(const char *call, const struct cudaChannelFormatDesc *format,
                           size_t *element_size)
{
    int bits = format->x;
    int channels = 1 + (format->y != 0) + 2 * (format->z != 0);
    bool is_regular = format->y == (channels > 1 ? bits : 0) &&
                      format->z == (channels > 2 ? bits : 0) && format->w == format->z;
    bool is_float = format->f == cudaChannelFormatKindFloat;
    bool has_kind = (unsigned)format->f <= cudaChannelFormatKindFloat;

    if (!is_regular || !has_kind || (bits != 32 && bits != 16 && (bits != 8 || is_float)))
        return jc_api_fail(cudaErrorInvalidChannelDescriptor, call,
                           "an element needs 1, 2 or 4 equal channels, each an integer of 8, 16 or "
                           "32 bits or a float of 16 or 32 bits");
    *element_size = (size_t)(channels * bits / 8);
    return cudaSuccess;
}

struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                   enum cudaChannelFormatKind kind)
{
    return (struct cudaChannelFormatDesc){x, y, z, w, kind};
}

static cudaError_t check_cubemap(const char *call, struct cudaExtent extent, unsigned flags)
{
    bool is_layered = flags & cudaArrayLayered;

    if (flags & cudaArrayTextureGather)
        return jc_api_fail(cudaErrorInvalidValue, call,
                           "cudaArrayTextureGather is not for a cubemap");
    if (extent.width != extent.height ||
        (is_layered ? extent.depth % JC_CUBE_FACES != 0 : extent.depth != JC_CUBE_FACES))
        return jc_api_fail(cudaErrorInvalidValue, call,
                           "%zu x %zu x %zu is not the shape of a cubemap, whose faces are square "
                           "and whose depth is 6, or a multiple of 6 with cudaArrayLayered",
                           extent.width, extent.height, extent.depth);
    return cudaSuccess;
}

static cudaError_t check_extent(const char *call, struct cudaExtent extent, unsigned flags)
{
    static const struct cudaExtent flat = {131072, 65536, 0};
    static const struct cudaExtent solid = {16384, 16384, 16384};
    static const struct cudaExtent layered = {32768, 32768, 2048};
    bool is_layered = flags & cudaArrayLayered;
    const struct cudaExtent *most = extent.depth ? &solid : &flat;

    if (is_layered || flags & cudaArrayCubemap)
        most = &layered;
    if (!extent.width || (is_layered ? !extent.depth : extent.depth && !extent.height))
        return jc_api_fail(cudaErrorInvalidValue, call,
                           "%zu x %zu x %zu is not the shape of %s array", extent.width,
                           extent.height, extent.depth, is_layered ? "a layered" : "an");
    if (extent.width > most->width || extent.height > most->height || extent.depth > most->depth)
        return jc_api_fail(cudaErrorInvalidValue, call,
                           "%zu x %zu x %zu elements; such an array can have %zu x %zu x %zu",
                           extent.width, extent.height, extent.depth, most->width, most->height,
                           most->depth);
    return cudaSuccess;
}

static cudaError_t allocate(const char *call, cudaArray_t *made,
                            const struct cudaChannelFormatDesc *format, struct cudaExtent extent,
                            unsigned flags)
{
    struct jc_image image = {
        .width = extent.width,
        .height = extent.height ? extent.height : 1,
        .depth = extent.depth ? extent.depth : 1,
        .is_cubemap = flags & cudaArrayCubemap,
        .is_layered = flags & cudaArrayLayered,
    };
    cudaError_t error = jc_api_enter(call);

    if (error)
        return error;
    if (!made || !format)
        return jc_api_fail(cudaErrorInvalidValue, call, "a pointer argument is null");

    error = jc_format_size(call, format, &image.element_size);
    if (!error && image.is_cubemap)
        error = check_cubemap(call, extent, flags);
    if (!error)
        error = check_extent(call, extent, flags);
    image.format = *format;
    image.pitch = image.width * image.element_size;
    if (!error)
        error = cudaMalloc((void **)&image.data, image.pitch * image.height * image.depth);
    if (error)
        return error;

    struct cudaArray *array = malloc(sizeof *array);
    if (!array) {
        cudaFree(image.data);
        return jc_api_fail(cudaErrorMemoryAllocation, call, "the host is out of memory");
    }
    pthread_mutex_lock(&lock);
    *array = (struct cudaArray){image, extent, flags, live_arrays};
    live_arrays = array;
    pthread_mutex_unlock(&lock);
    *made = array;
    return cudaSuccess;
}

cudaError_t cudaMallocArray(cudaArray_t *array, const struct cudaChannelFormatDesc *desc,
                            size_t width, size_t height, unsigned flags)
{
    return allocate(__func__, array, desc, (struct cudaExtent){width, height, 0}, flags);
}

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const struct cudaChannelFormatDesc *desc,
                              struct cudaExtent extent, unsigned flags)
{
    return allocate(__func__, array, desc, extent, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array)
{
    struct jc_image image;

    if (!array)
        return jc_api_enter(__func__);
    cudaError_t error = jc_array_find(__func__, array, &image);
    if (error)
        return error;

    pthread_mutex_lock(&lock);
    *link_to(array) = array->next;
    pthread_mutex_unlock(&lock);
    free(array);
    return cudaFree(image.data);
}

cudaError_t cudaArrayGetInfo(struct cudaChannelFormatDesc *desc, struct cudaExtent *extent,
                             unsigned *flags, cudaArray_t array)
{
    struct jc_image image;
    cudaError_t error = jc_array_find(__func__, array, &image);

    if (error)
        return error;
    if (desc)
        *desc = image.format;
    if (extent)
        *extent = array->extent;
    if (flags)
        *flags = array->flags;
    return cudaSuccess;
}

cudaError_t cudaGetChannelDesc(struct cudaChannelFormatDesc *desc, cudaArray_const_t array)
{
    struct jc_image image;
    cudaError_t error = jc_array_find(__func__, array, &image);

    if (error)
        return error;
    if (!desc)
        return jc_api_fail(cudaErrorInvalidValue, __func__, "desc is null");
    *desc = image.format;
    return cudaSuccess;
}
