/* Capturing streams into a graph, and the calls that are refused meanwhile. */
#include "cpu/api/capture.h"

#include "cpu/api/event.h"
#include "cpu/util.h"

#include <pthread.h>
#include <stdlib.h>

struct jc_capture {
    unsigned long long id;
    cudaGraph_t graph;
    bool owns_graph;
    enum cudaStreamCaptureMode mode;
    pthread_t thread;
    const char *spoilt_by;        /* the call that did it, or NULL */
    struct CUstream_st **streams; /* the first is where it began; NULL once destroyed */
    size_t stream_count;
    struct jc_capture *next;
};

/* The lock guards the list. A capture's streams are used by one thread at a time. */
static struct jc_capture *_Atomic captures;
static unsigned long long last_id;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static __thread enum cudaStreamCaptureMode thread_mode;

static void spoil(struct jc_capture *capture)
{
    if (!capture->spoilt_by)
        capture->spoilt_by = jc_call_name() ? jc_call_name() : "a launch";
}

/* Spoils every capture that the test picks out, and says whether there was one. */
static bool spoil_all(bool (*is_offended)(const struct jc_capture *))
{
    bool found = false;

    if (!captures)
        return false;
    pthread_mutex_lock(&lock);
    for (struct jc_capture *capture = captures; capture; capture = capture->next) {
        if (is_offended(capture)) {
            spoil(capture);
            found = true;
        }
    }
    pthread_mutex_unlock(&lock);
    return found;
}

static bool has_blocking_stream(const struct jc_capture *capture)
{
    for (size_t i = 0; i < capture->stream_count; i++)
        if (capture->streams[i] && !(capture->streams[i]->flags & cudaStreamNonBlocking))
            return true;
    return false;
}

static bool is_any(const struct jc_capture *capture)
{
    return capture != NULL;
}

static bool forbids_allocation(const struct jc_capture *capture)
{
    if (thread_mode == cudaStreamCaptureModeRelaxed ||
        capture->mode == cudaStreamCaptureModeRelaxed)
        return false;
    return pthread_equal(capture->thread, pthread_self()) ||
           (thread_mode == cudaStreamCaptureModeGlobal &&
            capture->mode == cudaStreamCaptureModeGlobal);
}

cudaError_t jc_capture_allow_legacy_stream(void)
{
    JC_REQUIRE_OR(cudaErrorStreamCaptureImplicit, !spoil_all(has_blocking_stream),
                  "the default stream cannot be used while another is being captured; name the "
                  "captured stream");
    return cudaSuccess;
}

cudaError_t jc_capture_allow_waiting(const struct CUstream_st *stream)
{
    if (stream && stream->capture)
        spoil(stream->capture);
    JC_REQUIRE_OR(
        cudaErrorStreamCaptureUnsupported, stream ? !stream->capture : !spoil_all(is_any),
        "captured work does not run until its graph is launched, so it cannot be waited for");
    return stream && jc_stream_is_legacy(stream) ? jc_capture_allow_legacy_stream() : cudaSuccess;
}

cudaError_t jc_capture_allow_allocation(void)
{
    JC_REQUIRE_OR(cudaErrorStreamCaptureUnsupported, !spoil_all(forbids_allocation),
                  "memory cannot be allocated or freed like this while a stream is being captured");
    return cudaSuccess;
}

static struct jc_capture *capture_of(cudaEvent_t event)
{
    pthread_mutex_lock(&lock);
    struct jc_capture *capture = captures;
    while (capture && capture->id != event->capture_id)
        capture = capture->next;
    pthread_mutex_unlock(&lock);
    return capture;
}

cudaError_t jc_capture_allow_event(cudaEvent_t event)
{
    struct jc_capture *capture = event->capture_id ? capture_of(event) : NULL;

    if (capture)
        spoil(capture);
    JC_REQUIRE_OR(cudaErrorCapturedEvent, !capture,
                  "the event stands for a place in a graph, not for a time");
    return cudaSuccess;
}

static cudaError_t check_unspoilt(const struct jc_capture *capture)
{
    JC_REQUIRE_OR(cudaErrorStreamCaptureInvalidated, !capture->spoilt_by,
                  "%s failed during this capture", capture->spoilt_by);
    return cudaSuccess;
}

cudaError_t jc_capture_add(struct CUstream_st *stream, const struct jc_work *work)
{
    JC_TRY(check_unspoilt(stream->capture));
    if (work->type == cudaGraphNodeTypeGraph && work->graph->condition_count) {
        spoil(stream->capture);
        return jc_call_fail(cudaErrorStreamCaptureUnsupported,
                            "the launch of a graph with conditional nodes cannot be captured");
    }

    cudaGraphNode_t node =
        jc_graph_add(stream->capture->graph, work, stream->last.items, stream->last.count);
    node->attributes = stream->attributes;
    jc_nodes_release(&stream->last);
    jc_nodes_add(&stream->last, &node, 1);
    return cudaSuccess;
}

cudaError_t jc_capture_record(struct CUstream_st *stream, cudaEvent_t event)
{
    JC_TRY(check_unspoilt(stream->capture));
    event->capture_id = stream->capture->id;
    jc_nodes_release(&event->last);
    jc_nodes_add(&event->last, stream->last.items, stream->last.count);
    return cudaSuccess;
}

static void join(struct jc_capture *capture, struct CUstream_st *stream)
{
    pthread_mutex_lock(&lock);
    capture->streams = jc_grow(capture->streams, capture->stream_count, sizeof(cudaStream_t));
    capture->streams[capture->stream_count++] = stream;
    stream->capture = capture;
    pthread_mutex_unlock(&lock);
}

cudaError_t jc_capture_wait(struct CUstream_st *stream, cudaEvent_t event)
{
    struct jc_capture *capture = capture_of(event);

    if (!capture && (!stream->capture || !event->time))
        return cudaSuccess;
    if (stream->capture && stream->capture != capture)
        spoil(stream->capture);
    JC_REQUIRE_OR(cudaErrorStreamCaptureIsolation, capture,
                  "a captured stream cannot wait for an event from outside its capture");
    JC_REQUIRE_OR(cudaErrorStreamCaptureMerge, !stream->capture || stream->capture == capture,
                  "the event belongs to another capture");
    if (jc_stream_is_legacy(stream))
        spoil(capture);
    JC_REQUIRE_OR(cudaErrorStreamCaptureImplicit, !jc_stream_is_legacy(stream),
                  "the default stream cannot join a capture");
    JC_TRY(check_unspoilt(capture));
    if (!stream->capture)
        join(capture, stream);
    jc_nodes_add(&stream->last, event->last.items, event->last.count);
    return cudaSuccess;
}

static void end_capture(struct jc_capture *capture)
{
    pthread_mutex_lock(&lock);
    if (captures == capture)
        captures = capture->next;
    for (struct jc_capture *other = captures; other; other = other->next)
        if (other->next == capture)
            other->next = capture->next;
    pthread_mutex_unlock(&lock);

    for (size_t i = 0; i < capture->stream_count; i++) {
        if (!capture->streams[i])
            continue;
        capture->streams[i]->capture = NULL;
        jc_nodes_release(&capture->streams[i]->last);
    }
    if (capture->owns_graph)
        jc_graph_free(capture->graph);
    free(capture->streams);
    free(capture);
}

void jc_capture_forget_stream(struct CUstream_st *stream)
{
    struct jc_capture *capture = stream->capture;

    if (capture && capture->streams[0] == stream) {
        end_capture(capture);
        return;
    }
    for (size_t i = 0; capture && i < capture->stream_count; i++)
        if (capture->streams[i] == stream)
            capture->streams[i] = NULL;
    jc_nodes_release(&stream->last);
}

/* With no graph, the capture makes its own. */
static cudaError_t begin_capture(cudaStream_t handle, cudaGraph_t graph,
                                 const cudaGraphNode_t *after, size_t count,
                                 enum cudaStreamCaptureMode mode)
{
    struct CUstream_st *stream;

    JC_TRY(jc_stream_find(handle, &stream));
    JC_REQUIRE(mode <= cudaStreamCaptureModeRelaxed, "%d is not a capture mode", mode);
    JC_REQUIRE_OR(cudaErrorStreamCaptureUnsupported, !jc_stream_is_legacy(stream),
                  "the default stream cannot be captured; make one with cudaStreamCreate");
    JC_REQUIRE_OR(cudaErrorIllegalState, !stream->capture, "the stream is already being captured");

    struct jc_capture *capture = jc_calloc(1, sizeof *capture);
    *capture = (struct jc_capture){.graph = graph ? graph : jc_graph_new(),
                                   .owns_graph = !graph,
                                   .mode = mode,
                                   .thread = pthread_self()};
    join(capture, stream);
    jc_nodes_add(&stream->last, after, count);
    pthread_mutex_lock(&lock);
    capture->id = ++last_id;
    capture->next = captures;
    captures = capture;
    pthread_mutex_unlock(&lock);
    return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode)
{
    JC_ENTER();
    return begin_capture(stream, NULL, NULL, 0, mode);
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t *dependencies,
                                          const cudaGraphEdgeData *edges, size_t count,
                                          enum cudaStreamCaptureMode mode)
{
    (void)edges;
    JC_ENTER();
    JC_TRY(jc_graph_check_nodes(graph, dependencies, count));
    return begin_capture(stream, graph, dependencies, count, mode);
}

static cudaError_t check_complete(const struct jc_capture *capture)
{
    JC_TRY(check_unspoilt(capture));
    for (size_t i = 1; i < capture->stream_count; i++)
        JC_REQUIRE_OR(cudaErrorStreamCaptureUnjoined,
                      !capture->streams[i] ||
                          jc_graph_all_lead_to(capture->graph, &capture->streams[i]->last,
                                               &capture->streams[0]->last),
                      "the stream where the capture began must wait, through an event, for each "
                      "stream that joined it");
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
{
    JC_ENTER();
    JC_TRY(jc_stream_find(stream, &stream));

    struct jc_capture *capture = stream->capture;
    JC_REQUIRE_OR(cudaErrorIllegalState, capture, "the stream is not being captured");
    JC_REQUIRE_OR(cudaErrorStreamCaptureUnmatched, capture->streams[0] == stream,
                  "the capture began in another stream");
    JC_REQUIRE_OR(cudaErrorStreamCaptureWrongThread,
                  capture->mode == cudaStreamCaptureModeRelaxed ||
                      pthread_equal(capture->thread, pthread_self()),
                  "the capture began in another thread");

    cudaError_t status = check_complete(capture);
    if (graph)
        *graph = status == cudaSuccess ? capture->graph : NULL;
    capture->owns_graph &= !graph || status != cudaSuccess;
    end_capture(capture);
    return status;
}

void jc_capture_abandon_all(void)
{
    while (captures)
        end_capture(captures);
}

static enum cudaStreamCaptureStatus status_of(const struct CUstream_st *stream)
{
    if (!stream->capture)
        return cudaStreamCaptureStatusNone;
    return stream->capture->spoilt_by ? cudaStreamCaptureStatusInvalidated
                                      : cudaStreamCaptureStatusActive;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(status);
    JC_TRY(jc_stream_find(stream, &stream));
    *status = status_of(stream);
    return cudaSuccess;
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, enum cudaStreamCaptureStatus *status,
                                     unsigned long long *id, cudaGraph_t *graph,
                                     const cudaGraphNode_t **dependencies,
                                     const cudaGraphEdgeData **edges, size_t *count)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(status);
    JC_TRY(jc_stream_find(stream, &stream));
    *status = status_of(stream);
    if (id)
        *id = stream->capture ? stream->capture->id : 0;
    if (graph)
        *graph = stream->capture ? stream->capture->graph : NULL;
    if (dependencies)
        *dependencies = stream->last.items;
    if (edges)
        *edges = NULL;
    if (count)
        *count = stream->last.count;
    return cudaSuccess;
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *dependencies,
                                                const cudaGraphEdgeData *edges, size_t count,
                                                unsigned flags)
{
    struct jc_nodes updated = {0};

    (void)edges;
    JC_ENTER();
    JC_TRY(jc_stream_find(stream, &stream));
    JC_REQUIRE_OR(cudaErrorIllegalState, stream->capture, "the stream is not being captured");
    JC_TRY(jc_graph_check_nodes(stream->capture->graph, dependencies, count));
    /* The new list may be the stream's own, as cudaStreamGetCaptureInfo gave it. */
    if (flags != cudaStreamSetCaptureDependencies)
        jc_nodes_add(&updated, stream->last.items, stream->last.count);
    jc_nodes_add(&updated, dependencies, count);
    jc_nodes_release(&stream->last);
    stream->last = updated;
    return cudaSuccess;
}

cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode)
{
    enum cudaStreamCaptureMode previous = thread_mode;

    JC_ENTER();
    JC_REQUIRE_GIVEN(mode);
    JC_REQUIRE(*mode <= cudaStreamCaptureModeRelaxed, "%d is not a capture mode", *mode);
    thread_mode = *mode;
    *mode = previous;
    return cudaSuccess;
}
