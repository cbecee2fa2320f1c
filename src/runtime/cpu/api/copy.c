/* Copies and fills of every shape, and the symbols that they can name. */
#include "cpu/api/copy.h"

#include "cpu/api/stream.h"
#include "cpu/check/host_buffers.h"
#include "cpu/libs/texture/array.h"
#include "cpu/util.h"

#include <string.h>

static const char *const kind_names[] = {"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                                         "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice",
                                         "cudaMemcpyDefault"};

static cudaError_t check_kind(enum cudaMemcpyKind kind)
{
    JC_REQUIRE_OR(cudaErrorInvalidMemcpyDirection, kind <= cudaMemcpyDefault,
                  "%d is not a cudaMemcpyKind", kind);
    return cudaSuccess;
}

/* `demand` names what requires the memory to be known to the device, or is NULL. */
static cudaError_t check_box(const char *role, struct jc_box box, struct cudaExtent extent,
                             const char *demand)
{
    const struct jc_allocation *allocation = jc_allocation_near(box.start);
    size_t span = jc_box_span(box, extent);

    if (span == 0)
        return cudaSuccess;
    JC_REQUIRE(box.start, "the %s is a null pointer", role);
    if (!allocation) {
        const struct jc_variable *variable = jc_module_variable(box.start);

        JC_REQUIRE(!demand || !variable,
                   "the %s is the device variable '%s'; use cudaMemcpyToSymbol, "
                   "cudaMemcpyFromSymbol or cudaGetSymbolAddress",
                   role, variable->name);
        JC_REQUIRE(!demand, "the %s is not device memory, as %s requires", role, demand);
        return cudaSuccess;
    }

    size_t offset = (uintptr_t)box.start - allocation->start;
    JC_REQUIRE(!allocation->is_freed, "the %s has been freed", role);
    JC_REQUIRE(offset < allocation->size, "the %s lies outside its allocation of %zu bytes", role,
               allocation->size);
    JC_REQUIRE(span <= allocation->size - offset,
               "%zu bytes are asked for, but the %s has only %zu", span, role,
               allocation->size - offset);
    return cudaSuccess;
}

/* A copy of one row leaves out what would overrun. One of several is only reported. */
static void fit_host_buffers(struct jc_copy *copy)
{
    size_t to = jc_box_span(copy->to, copy->extent), from = jc_box_span(copy->from, copy->extent);
    size_t fits_to = jc_host_buffers_fit(jc_call_name(), copy->to.start, to, true),
           fits_from = jc_host_buffers_fit(jc_call_name(), copy->from.start, from, false);

    jc_host_buffers_end_call();
    if (copy->extent.height * copy->extent.depth == 1)
        copy->overrun = to - (fits_to < fits_from ? fits_to : fits_from);
}

static cudaError_t make_copy(struct jc_box to, struct jc_box from, struct cudaExtent extent,
                             enum cudaMemcpyKind kind, struct jc_work *work)
{
    JC_TRY(check_kind(kind));

    bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
    bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
    JC_TRY(check_box("destination", to, extent, to_device ? kind_names[kind] : NULL));
    JC_TRY(check_box("source", from, extent, from_device ? kind_names[kind] : NULL));
    *work = (struct jc_work){cudaGraphNodeTypeMemcpy, .copy = {to, from, .extent = extent}};
    work->copy.asked = (struct cudaMemcpy3DParms){
        .srcPtr = {from.start, from.pitch, extent.width, extent.height},
        .dstPtr = {to.start, to.pitch, extent.width, extent.height},
        .extent = extent,
        .kind = kind,
    };
    if (extent.width == 0)
        work->copy.extent.depth = 0;
    fit_host_buffers(&work->copy);
    return cudaSuccess;
}

static cudaError_t copy_2d(void *dst, size_t dst_pitch, const void *src, size_t src_pitch,
                           size_t width, size_t height, enum cudaMemcpyKind kind,
                           struct jc_work *work)
{
    JC_REQUIRE_OR(
        cudaErrorInvalidPitchValue, height <= 1 || (width <= dst_pitch && width <= src_pitch),
        "rows are %zu bytes wide, but the pitches are %zu and %zu", width, dst_pitch, src_pitch);
    return make_copy((struct jc_box){dst, dst_pitch, 0}, (struct jc_box){(char *)src, src_pitch, 0},
                     (struct cudaExtent){width, height, 1}, kind, work);
}

cudaError_t jc_copy_linear(void *dst, const void *src, size_t bytes, enum cudaMemcpyKind kind,
                           struct jc_work *work)
{
    return copy_2d(dst, bytes, src, bytes, bytes, 1, kind, work);
}

/* One side of a 3D copy. Widths and x positions count elements in an array, and otherwise bytes. */
struct side {
    struct cudaPitchedPtr memory;
    struct cudaPos position;
    size_t element_size; /* 0 unless it is an array */
};

static cudaError_t open_side(const char *role, const struct cudaArray *array, struct side *side)
{
    JC_REQUIRE(!array != !side->memory.ptr, "the %s must be either an array or a pointer", role);
    JC_REQUIRE_OR(cudaErrorInvalidResourceHandle,
                  !array || jc_array_memory(array, &side->memory, &side->element_size),
                  "the %s array was never allocated, or has been freed", role);
    side->position.x *= array ? side->element_size : 1;
    return cudaSuccess;
}

static cudaError_t box_of(const char *role, const struct side *side, struct cudaExtent extent,
                          struct jc_box *box)
{
    const struct cudaPitchedPtr *memory = &side->memory;
    const struct cudaPos *at = &side->position;
    bool has_slices = extent.depth > 1 || at->z > 0,
         has_rows = has_slices || extent.height > 1 || at->y > 0;

    JC_REQUIRE_OR(cudaErrorInvalidPitchValue,
                  !has_rows || side->element_size || extent.width <= memory->pitch,
                  "rows are %zu bytes wide, but the %s's pitch is %zu", extent.width, role,
                  memory->pitch);
    JC_REQUIRE((!has_rows && !side->element_size) || at->x + extent.width <= memory->pitch,
               "the copy runs past the end of the %s's rows", role);
    JC_REQUIRE(!has_slices || at->y + extent.height <= memory->ysize,
               "the copy runs past the last of the %s's %zu rows", role, memory->ysize);
    *box = (struct jc_box){memory->ptr, memory->pitch, memory->pitch * memory->ysize};
    box->start += at->z * box->slice_pitch + at->y * box->pitch + at->x;
    return cudaSuccess;
}

cudaError_t jc_copy_3d(const struct cudaMemcpy3DParms *params, struct jc_work *work)
{
    JC_REQUIRE_GIVEN(params);

    struct side source = {params->srcPtr, params->srcPos, 0},
                destination = {params->dstPtr, params->dstPos, 0};
    struct cudaExtent extent = params->extent;
    struct jc_box from = {0}, to = {0};

    if (extent.width && extent.height && extent.depth) {
        JC_TRY(open_side("source", params->srcArray, &source));
        JC_TRY(open_side("destination", params->dstArray, &destination));
        JC_REQUIRE(!source.element_size || !destination.element_size ||
                       source.element_size == destination.element_size,
                   "the arrays' elements differ in size");
        extent.width *= source.element_size        ? source.element_size
                        : destination.element_size ? destination.element_size
                                                   : 1;
        JC_TRY(box_of("source", &source, extent, &from));
        JC_TRY(box_of("destination", &destination, extent, &to));
    }
    JC_TRY(make_copy(to, from, extent, params->kind, work));
    work->copy.asked = *params;
    return cudaSuccess;
}

static cudaError_t find_symbol(const void *symbol, const struct jc_variable **variable)
{
    *variable = jc_module_variable(symbol);
    JC_REQUIRE_OR(cudaErrorInvalidSymbol, *variable,
                  "the symbol must be the plain name of a __device__ or __constant__ variable, "
                  "with no & and no quotes");
    return cudaSuccess;
}

/* `wrong_way` is the kind that has the symbol on the host's side. */
static cudaError_t address_in_symbol(const void *symbol, size_t bytes, size_t offset,
                                     enum cudaMemcpyKind kind, enum cudaMemcpyKind wrong_way,
                                     char **address)
{
    const struct jc_variable *variable;

    JC_TRY(find_symbol(symbol, &variable));
    JC_REQUIRE(offset <= variable->size && bytes <= variable->size - offset,
               "%zu bytes at offset %zu are asked for, but '%s' has only %zu", bytes, offset,
               variable->name, variable->size);
    JC_REQUIRE_OR(cudaErrorInvalidMemcpyDirection,
                  kind != wrong_way && kind != cudaMemcpyHostToHost,
                  "%s puts the symbol on the host's side", kind_names[kind]);
    *address = (char *)variable->address + offset;
    return cudaSuccess;
}

cudaError_t jc_copy_to_symbol(const void *symbol, const void *src, size_t bytes, size_t offset,
                              enum cudaMemcpyKind kind, struct jc_work *work)
{
    char *address;

    JC_TRY(address_in_symbol(symbol, bytes, offset, kind, cudaMemcpyDeviceToHost, &address));
    JC_REQUIRE(!bytes || !jc_is_read_only(address),
               "the variable is declared const, so kernels have its first value built in");
    return jc_copy_linear(address, src, bytes, kind, work);
}

cudaError_t jc_copy_from_symbol(void *dst, const void *symbol, size_t bytes, size_t offset,
                                enum cudaMemcpyKind kind, struct jc_work *work)
{
    char *address;

    JC_TRY(address_in_symbol(symbol, bytes, offset, kind, cudaMemcpyHostToDevice, &address));
    return jc_copy_linear(dst, address, bytes, kind, work);
}

cudaError_t jc_copy_fill(struct jc_fill fill, struct jc_work *work)
{
    JC_REQUIRE(fill.extent.height <= 1 || fill.extent.width <= fill.to.pitch,
               "rows are %zu bytes wide, but the pitch is %zu", fill.extent.width, fill.to.pitch);
    JC_TRY(check_box("destination", fill.to, fill.extent, "filling it"));
    *work = (struct jc_work){cudaGraphNodeTypeMemset, .fill = fill};
    if (fill.extent.width == 0)
        work->fill.extent.depth = 0;
    return cudaSuccess;
}

static cudaError_t fill_bytes(struct cudaPitchedPtr memory, int value, struct cudaExtent extent,
                              cudaStream_t stream)
{
    struct jc_work work;

    JC_TRY(jc_copy_fill((struct jc_fill){{memory.ptr, memory.pitch, memory.pitch * memory.ysize},
                                         extent,
                                         (unsigned char)value,
                                         1},
                        &work));
    JC_TRY(jc_stream_enqueue(stream, &work));
    /* The forms without a stream return at once only if the memory is the device's alone. */
    if (!strstr(jc_call_name(), "Async") &&
        jc_memory_type(memory.ptr, NULL) != cudaMemoryTypeDevice)
        jc_stream_await(NULL);
    return cudaSuccess;
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol)
{
    const struct jc_variable *variable;

    JC_ENTER();
    JC_REQUIRE_GIVEN(pointer);
    JC_TRY(find_symbol(symbol, &variable));
    *pointer = (void *)variable->address;
    return cudaSuccess;
}

cudaError_t cudaGetSymbolSize(size_t *bytes, const void *symbol)
{
    const struct jc_variable *variable;

    JC_ENTER();
    JC_REQUIRE_GIVEN(bytes);
    JC_TRY(find_symbol(symbol, &variable));
    *bytes = variable->size;
    return cudaSuccess;
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t bytes, enum cudaMemcpyKind kind)
{
    struct jc_work work;

    JC_ENTER();
    JC_TRY(jc_copy_linear(dst, src, bytes, kind, &work));
    return jc_stream_run_and_wait(&work);
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    struct jc_work work;

    JC_ENTER();
    JC_TRY(jc_copy_linear(dst, src, bytes, kind, &work));
    return jc_stream_enqueue(stream, &work);
}

cudaError_t cudaMemcpyPeer(void *dst, int dstDevice, const void *src, int srcDevice, size_t bytes)
{
    struct jc_work work;

    JC_ENTER();
    JC_REQUIRE_DEVICE(dstDevice);
    JC_REQUIRE_DEVICE(srcDevice);
    JC_TRY(jc_copy_linear(dst, src, bytes, cudaMemcpyDeviceToDevice, &work));
    return jc_stream_run_and_wait(&work);
}

cudaError_t cudaMemcpyPeerAsync(void *dst, int dstDevice, const void *src, int srcDevice,
                                size_t bytes, cudaStream_t stream)
{
    struct jc_work work;

    JC_ENTER();
    JC_REQUIRE_DEVICE(dstDevice);
    JC_REQUIRE_DEVICE(srcDevice);
    JC_TRY(jc_copy_linear(dst, src, bytes, cudaMemcpyDeviceToDevice, &work));
    return jc_stream_enqueue(stream, &work);
}

cudaError_t cudaMemcpy2D(void *dst, size_t dstPitch, const void *src, size_t srcPitch, size_t width,
                         size_t height, enum cudaMemcpyKind kind)
{
    struct jc_work work;

    JC_ENTER();
    JC_TRY(copy_2d(dst, dstPitch, src, srcPitch, width, height, kind, &work));
    return jc_stream_run_and_wait(&work);
}

cudaError_t cudaMemcpy2DAsync(void *dst, size_t dstPitch, const void *src, size_t srcPitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream)
{
    struct jc_work work;

    JC_ENTER();
    JC_TRY(copy_2d(dst, dstPitch, src, srcPitch, width, height, kind, &work));
    return jc_stream_enqueue(stream, &work);
}

cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *params)
{
    struct jc_work work;

    JC_ENTER();
    JC_TRY(jc_copy_3d(params, &work));
    return jc_stream_run_and_wait(&work);
}

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *params, cudaStream_t stream)
{
    struct jc_work work;

    JC_ENTER();
    JC_TRY(jc_copy_3d(params, &work));
    return jc_stream_enqueue(stream, &work);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *src, size_t bytes, size_t offset,
                               enum cudaMemcpyKind kind)
{
    struct jc_work work;

    JC_ENTER();
    JC_TRY(jc_copy_to_symbol(symbol, src, bytes, offset, kind, &work));
    return jc_stream_run_and_wait(&work);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *src, size_t bytes,
                                    size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    struct jc_work work;

    JC_ENTER();
    JC_TRY(jc_copy_to_symbol(symbol, src, bytes, offset, kind, &work));
    return jc_stream_enqueue(stream, &work);
}

cudaError_t cudaMemcpyFromSymbol(void *dst, const void *symbol, size_t bytes, size_t offset,
                                 enum cudaMemcpyKind kind)
{
    struct jc_work work;

    JC_ENTER();
    JC_TRY(jc_copy_from_symbol(dst, symbol, bytes, offset, kind, &work));
    return jc_stream_run_and_wait(&work);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *dst, const void *symbol, size_t bytes, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream)
{
    struct jc_work work;

    JC_ENTER();
    JC_TRY(jc_copy_from_symbol(dst, symbol, bytes, offset, kind, &work));
    return jc_stream_enqueue(stream, &work);
}

cudaError_t cudaMemset(void *pointer, int value, size_t bytes)
{
    JC_ENTER();
    return fill_bytes(make_cudaPitchedPtr(pointer, bytes, bytes, 1), value,
                      make_cudaExtent(bytes, 1, 1), NULL);
}

cudaError_t cudaMemsetAsync(void *pointer, int value, size_t bytes, cudaStream_t stream)
{
    JC_ENTER();
    return fill_bytes(make_cudaPitchedPtr(pointer, bytes, bytes, 1), value,
                      make_cudaExtent(bytes, 1, 1), stream);
}

cudaError_t cudaMemset2D(void *pointer, size_t pitch, int value, size_t width, size_t height)
{
    JC_ENTER();
    return fill_bytes(make_cudaPitchedPtr(pointer, pitch, width, height), value,
                      make_cudaExtent(width, height, 1), NULL);
}

cudaError_t cudaMemset2DAsync(void *pointer, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream)
{
    JC_ENTER();
    return fill_bytes(make_cudaPitchedPtr(pointer, pitch, width, height), value,
                      make_cudaExtent(width, height, 1), stream);
}

cudaError_t cudaMemset3D(struct cudaPitchedPtr pitched, int value, struct cudaExtent extent)
{
    JC_ENTER();
    return fill_bytes(pitched, value, extent, NULL);
}

cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr pitched, int value, struct cudaExtent extent,
                              cudaStream_t stream)
{
    JC_ENTER();
    return fill_bytes(pitched, value, extent, stream);
}
