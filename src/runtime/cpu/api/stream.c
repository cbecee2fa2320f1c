/* Streams, and host functions in them. */
#include "cpu/api/stream.h"

#include "cpu/api/capture.h"
#include "cpu/api/handle.h"
#include "cpu/executor/block.h"
#include "cpu/executor/fault.h"
#include "cpu/executor/output.h"

#include <stdatomic.h>
#include <stdlib.h>

static atomic_ullong last_id = 1;
static struct CUstream_st legacy_stream = {.id = 1};
static __thread struct CUstream_st thread_stream;

cudaError_t jc_stream_find(cudaStream_t handle, struct CUstream_st **stream)
{
    bool is_special =
        jc_self && (handle == cudaStreamTailLaunch || handle == cudaStreamFireAndForget);

    *stream = &legacy_stream;
    if (handle == cudaStreamPerThread || (!handle && jc_program.per_thread_stream)) {
        *stream = &thread_stream;
        thread_stream.id = thread_stream.id ? thread_stream.id : ++last_id;
    } else if (handle && handle != cudaStreamLegacy && !is_special) {
        JC_REQUIRE_OR(cudaErrorInvalidResourceHandle, jc_handle_is_valid(JC_HANDLE_STREAM, handle),
                      "the stream was never created, or has been destroyed");
        *stream = handle;
    }
    return cudaSuccess;
}

bool jc_stream_is_legacy(const struct CUstream_st *stream)
{
    return stream == &legacy_stream;
}

static struct jc_track track_of(const struct CUstream_st *stream)
{
    return (struct jc_track){jc_stream_is_legacy(stream)
                                 ? JC_LEGACY_TRACK
                                 : 1 + (unsigned)(stream->id % (JC_TRACKS - 1)),
                             stream->flags != cudaStreamNonBlocking};
}

static bool is_launch_blocking(void)
{
    const char *setting = getenv("CUDA_LAUNCH_BLOCKING");

    return setting && *setting == '1';
}

void jc_stream_await(cudaStream_t handle)
{
    struct CUstream_st *stream;

    if (!jc_self && jc_stream_find(handle, &stream) == cudaSuccess && !stream->capture)
        jc_pending_await_track(track_of(stream));
}

void jc_device_await(void)
{
    jc_pending_await_all();
}

cudaError_t jc_stream_enqueue(cudaStream_t handle, const struct jc_work *work)
{
    struct CUstream_st *stream;

    JC_TRY(jc_stream_find(handle, &stream));
    if (jc_self) {
        jc_work_defer(work, handle == cudaStreamTailLaunch);
        return cudaSuccess;
    }
    if (stream->capture)
        return jc_capture_add(stream, work);
    if (jc_stream_is_legacy(stream))
        JC_TRY(jc_capture_allow_legacy_stream());
    jc_work_run(work, track_of(stream));
    if (work->type == cudaGraphNodeTypeKernel && is_launch_blocking())
        jc_stream_await(handle);
    return cudaSuccess;
}

cudaError_t jc_stream_run_and_wait(const struct jc_work *work)
{
    struct CUstream_st *stream;

    JC_REQUIRE_OR(cudaErrorNotSupported, !jc_self,
                  "device code can use only the Async form of this call");
    JC_TRY(jc_stream_find(NULL, &stream));
    JC_TRY(jc_capture_allow_waiting(stream));
    JC_TRY(jc_stream_enqueue(NULL, work));
    jc_stream_await(NULL);
    return jc_call_wait();
}

cudaError_t jc_stream_submit(cudaStream_t stream, void (*work)(void *), const void *data,
                             size_t size)
{
    struct jc_work borrowed = {cudaGraphNodeTypeKernel, true,
                               .library = {work, data, size, jc_call_name()}};
    struct jc_work own = jc_work_clone(&borrowed);
    cudaError_t status = jc_stream_enqueue(stream, &own);

    jc_work_release(&own);
    return status;
}

static cudaError_t create(cudaStream_t *stream, unsigned flags, int priority)
{
    JC_REQUIRE_GIVEN(stream);
    JC_REQUIRE(flags <= cudaStreamNonBlocking,
               "%u is neither cudaStreamDefault nor cudaStreamNonBlocking", flags);
    *stream = jc_handle_new(JC_HANDLE_STREAM, sizeof **stream);
    (*stream)->flags = flags;
    (*stream)->id = ++last_id;
    return jc_attributes_set(&(*stream)->attributes, cudaLaunchAttributePriority,
                             &(cudaLaunchAttributeValue){.priority = priority});
}

cudaError_t cudaStreamCreate(cudaStream_t *stream)
{
    JC_ENTER();
    return create(stream, cudaStreamDefault, JC_LEAST_PRIORITY);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    JC_ENTER();
    return create(stream, flags, JC_LEAST_PRIORITY);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority)
{
    JC_ENTER();
    return create(stream, flags, priority);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    JC_ENTER();
    JC_REQUIRE_OR(cudaErrorInvalidResourceHandle, jc_handle_is_valid(JC_HANDLE_STREAM, stream),
                  "the stream was never created, or has already been destroyed");
    jc_capture_forget_stream(stream);
    jc_handle_free(JC_HANDLE_STREAM, stream);
    return cudaSuccess;
}

static cudaError_t wait_for(cudaStream_t handle)
{
    struct CUstream_st *stream;

    JC_TRY(jc_stream_find(handle, &stream));
    JC_TRY(jc_capture_allow_waiting(stream));
    jc_stream_await(handle);
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    JC_ENTER();
    JC_TRY(wait_for(stream));
    return jc_call_wait();
}

cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    JC_ENTER();
    JC_TRY(wait_for(stream));
    return jc_call_notice_fault();
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(flags);
    JC_TRY(jc_stream_find(stream, &stream));
    *flags = stream->flags;
    return cudaSuccess;
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(priority);
    JC_TRY(jc_stream_find(stream, &stream));
    *priority = stream->attributes.priority;
    return cudaSuccess;
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *id)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(id);
    JC_TRY(jc_stream_find(stream, &stream));
    *id = stream->id;
    return cudaSuccess;
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(device);
    *device = 0;
    return jc_stream_find(stream, &stream);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest)
{
    JC_ENTER();
    if (least)
        *least = JC_LEAST_PRIORITY;
    if (greatest)
        *greatest = JC_GREATEST_PRIORITY;
    return cudaSuccess;
}

/* Unlike a host function, a callback runs even after a fault, and is told of it. */
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void *userData, unsigned flags)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(callback);
    JC_REQUIRE(flags == 0, "the flags must be 0");
    JC_TRY(wait_for(stream));
    jc_output_flush();
    callback(stream, jc_fault_code(), userData);
    return cudaSuccess;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *userData)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(function);
    return jc_stream_enqueue(
        stream, &(struct jc_work){cudaGraphNodeTypeHost, .host = {function, userData}});
}
