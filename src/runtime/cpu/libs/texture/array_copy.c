/* Copies to, from and between CUDA arrays: checks them against the array, then leaves the copying
 * to cudaMemcpy2DAsync. */
#include "cpu/include/cuda_runtime_api.h"
#include "cpu/include/jc/library.h"
#include "cpu/libs/texture/array.h"

/* One side of a copy: plain memory, or a place in an array. */
struct side {
    bool is_array;
    cudaArray_const_t array;
    size_t x, y;
    const void *memory;
    size_t pitch;
};

struct shape {
    size_t width, height;
    bool is_run; /* one row, which may go on into the array's next rows */
};

static struct side in_array(cudaArray_const_t array, size_t x, size_t y)
{
    return (struct side){.is_array = true, .array = array, .x = x, .y = y};
}

static struct side in_memory(const void *memory, size_t pitch)
{
    return (struct side){.memory = memory, .pitch = pitch};
}

static struct shape rectangle(size_t width, size_t height)
{
    return (struct shape){width, height, false};
}

static struct shape run(size_t bytes)
{
    return (struct shape){bytes, 1, true};
}

static bool fits(const struct jc_image *image, const struct side *side, struct shape shape)
{
    if (side->x > image->pitch || side->y > image->height || shape.height > image->height - side->y)
        return false;

    size_t rows = shape.is_run ? image->height - side->y : 1;
    return shape.width <= rows * image->pitch - side->x;
}

/* Turns a place in an array into plain memory. `kind` must not call the array host memory. */
static cudaError_t resolve(const char *call, struct side *side, struct shape shape,
                           bool kind_says_host)
{
    struct jc_image image;

    if (!side->is_array) {
        if (shape.width <= side->pitch)
            return cudaSuccess;
        return jc_api_fail(cudaErrorInvalidPitchValue, call,
                           "rows of %zu bytes do not fit a pitch of %zu", shape.width, side->pitch);
    }

    cudaError_t error = jc_array_find(call, side->array, &image);
    if (error)
        return error;
    if (kind_says_host)
        return jc_api_fail(cudaErrorInvalidMemcpyDirection, call,
                           "the direction takes the array for host memory");
    if (!fits(&image, side, shape))
        return jc_api_fail(cudaErrorInvalidValue, call,
                           "%zu bytes x %zu rows from byte %zu of row %zu do not fit an array of "
                           "%zu bytes x %zu rows",
                           shape.width, shape.height, side->x, side->y, image.pitch, image.height);
    side->memory = image.data + side->y * image.pitch + side->x;
    side->pitch = shape.is_run ? shape.width : image.pitch;
    return cudaSuccess;
}

/* A copy in the default stream counts as a synchronous one. */
static cudaError_t copy(const char *call, struct side to, struct side from, struct shape shape,
                        enum cudaMemcpyKind kind, cudaStream_t stream)
{
    bool within_host = kind == cudaMemcpyHostToHost;
    cudaError_t error = resolve(call, &to, shape, within_host || kind == cudaMemcpyDeviceToHost);

    if (!error)
        error = resolve(call, &from, shape, within_host || kind == cudaMemcpyHostToDevice);
    if (!error)
        error = cudaMemcpy2DAsync((void *)to.memory, to.pitch, from.memory, from.pitch, shape.width,
                                  shape.height, kind, stream);
    if (!stream)
        jc_stream_await(stream);
    return error;
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t dst, size_t wOffset, size_t hOffset, const void *src,
                                size_t spitch, size_t width, size_t height,
                                enum cudaMemcpyKind kind)
{
    return copy(__func__, in_array(dst, wOffset, hOffset), in_memory(src, spitch),
                rectangle(width, height), kind, NULL);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t dst, size_t wOffset, size_t hOffset,
                                     const void *src, size_t spitch, size_t width, size_t height,
                                     enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return copy(__func__, in_array(dst, wOffset, hOffset), in_memory(src, spitch),
                rectangle(width, height), kind, stream);
}

cudaError_t cudaMemcpy2DFromArray(void *dst, size_t dpitch, cudaArray_const_t src, size_t wOffset,
                                  size_t hOffset, size_t width, size_t height,
                                  enum cudaMemcpyKind kind)
{
    return copy(__func__, in_memory(dst, dpitch), in_array(src, wOffset, hOffset),
                rectangle(width, height), kind, NULL);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void *dst, size_t dpitch, cudaArray_const_t src,
                                       size_t wOffset, size_t hOffset, size_t width, size_t height,
                                       enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return copy(__func__, in_memory(dst, dpitch), in_array(src, wOffset, hOffset),
                rectangle(width, height), kind, stream);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t dst, size_t wOffsetDst, size_t hOffsetDst,
                                     cudaArray_const_t src, size_t wOffsetSrc, size_t hOffsetSrc,
                                     size_t width, size_t height, enum cudaMemcpyKind kind)
{
    return copy(__func__, in_array(dst, wOffsetDst, hOffsetDst),
                in_array(src, wOffsetSrc, hOffsetSrc), rectangle(width, height), kind, NULL);
}

cudaError_t cudaMemcpyToArray(cudaArray_t dst, size_t wOffset, size_t hOffset, const void *src,
                              size_t count, enum cudaMemcpyKind kind)
{
    return copy(__func__, in_array(dst, wOffset, hOffset), in_memory(src, count), run(count), kind,
                NULL);
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t dst, size_t wOffset, size_t hOffset, const void *src,
                                   size_t count, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return copy(__func__, in_array(dst, wOffset, hOffset), in_memory(src, count), run(count), kind,
                stream);
}

cudaError_t cudaMemcpyFromArray(void *dst, cudaArray_const_t src, size_t wOffset, size_t hOffset,
                                size_t count, enum cudaMemcpyKind kind)
{
    return copy(__func__, in_memory(dst, count), in_array(src, wOffset, hOffset), run(count), kind,
                NULL);
}

cudaError_t cudaMemcpyFromArrayAsync(void *dst, cudaArray_const_t src, size_t wOffset,
                                     size_t hOffset, size_t count, enum cudaMemcpyKind kind,
                                     cudaStream_t stream)
{
    return copy(__func__, in_memory(dst, count), in_array(src, wOffset, hOffset), run(count), kind,
                stream);
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t dst, size_t wOffsetDst, size_t hOffsetDst,
                                   cudaArray_const_t src, size_t wOffsetSrc, size_t hOffsetSrc,
                                   size_t count, enum cudaMemcpyKind kind)
{
    return copy(__func__, in_array(dst, wOffsetDst, hOffsetDst),
                in_array(src, wOffsetSrc, hOffsetSrc), run(count), kind, NULL);
}
