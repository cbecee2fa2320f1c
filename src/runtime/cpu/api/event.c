/* Events: moments in a stream, or places in a graph that is being captured. */
#include "cpu/api/event.h"

#include "cpu/api/capture.h"
#include "cpu/api/handle.h"
#include "cpu/check/finding.h"
#include "cpu/executor/block.h"
#include "cpu/util.h"

cudaError_t jc_event_check(cudaEvent_t event)
{
    JC_REQUIRE_OR(cudaErrorInvalidResourceHandle, jc_handle_is_valid(JC_HANDLE_EVENT, event),
                  "the event was never created with cudaEventCreate, or has been destroyed");
    return cudaSuccess;
}

void jc_event_stamp(cudaEvent_t event, struct jc_track track)
{
    if (!jc_handle_is_valid(JC_HANDLE_EVENT, event))
        return;
    event->time = jc_nanoseconds();
    event->capture_id = 0;
    jc_pending_mark(track, &event->mark);
    jc_origin_capture(&event->recorded);
}

void jc_event_hold(cudaEvent_t event, struct jc_track track)
{
    if (jc_handle_is_valid(JC_HANDLE_EVENT, event))
        jc_pending_follow(track, &event->mark);
}

static cudaError_t create(cudaEvent_t *event, unsigned flags)
{
    JC_REQUIRE_GIVEN(event);
    JC_REQUIRE(flags <= (cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess),
               "%#x is not a set of event flags", flags);
    JC_REQUIRE(!(flags & cudaEventInterprocess) || (flags & cudaEventDisableTiming),
               "cudaEventInterprocess needs cudaEventDisableTiming");
    *event = jc_handle_new(JC_HANDLE_EVENT, sizeof **event);
    (*event)->flags = flags;
    return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    JC_ENTER();
    return create(event, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    JC_ENTER();
    return create(event, flags);
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    JC_ENTER();
    JC_TRY(jc_event_check(event));
    jc_nodes_release(&event->last);
    jc_handle_free(JC_HANDLE_EVENT, event);
    return cudaSuccess;
}

static cudaError_t record(cudaEvent_t event, cudaStream_t handle, unsigned flags)
{
    struct CUstream_st *stream;

    JC_TRY(jc_event_check(event));
    JC_TRY(jc_stream_find(handle, &stream));
    JC_REQUIRE(flags <= cudaEventRecordExternal, "%#x is not a flag for recording an event", flags);
    if (stream->capture && flags != cudaEventRecordExternal)
        return jc_capture_record(stream, event);
    return jc_stream_enqueue(handle,
                             &(struct jc_work){cudaGraphNodeTypeEventRecord, .event = event});
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    JC_ENTER();
    return record(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags)
{
    JC_ENTER();
    return record(event, stream, flags);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags)
{
    struct CUstream_st *waiting;

    JC_ENTER();
    JC_TRY(jc_event_check(event));
    JC_TRY(jc_stream_find(stream, &waiting));
    JC_REQUIRE(flags <= cudaEventWaitExternal, "%#x is not a flag for waiting on an event", flags);
    if (flags != cudaEventWaitExternal && !jc_self && (waiting->capture || event->capture_id))
        return jc_capture_wait(waiting, event);
    return jc_stream_enqueue(stream, &(struct jc_work){cudaGraphNodeTypeWaitEvent, .event = event});
}

static cudaError_t check_uncaptured(cudaEvent_t event)
{
    JC_TRY(jc_event_check(event));
    return jc_capture_allow_event(event);
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    JC_ENTER();
    JC_TRY(check_uncaptured(event));
    jc_pending_await_mark(&event->mark);
    return jc_call_notice_fault();
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    JC_ENTER();
    JC_TRY(check_uncaptured(event));
    jc_pending_await_mark(&event->mark);
    return jc_call_wait();
}

static cudaError_t check_timed(cudaEvent_t event, const char *which)
{
    JC_TRY(check_uncaptured(event));
    JC_REQUIRE_OR(cudaErrorInvalidResourceHandle, event->time,
                  "the %s event was never recorded with cudaEventRecord", which);
    JC_REQUIRE_OR(cudaErrorInvalidResourceHandle, !(event->flags & cudaEventDisableTiming),
                  "the %s event was created with cudaEventDisableTiming", which);
    return cudaSuccess;
}

static void add_recording(struct jc_event *report, const void *context)
{
    struct jc_stack stack;

    jc_origin_to_stack(context, &stack);
    jc_event_open_object(report, "other");
    jc_event_stack(report, &stack);
    jc_event_close(report);
}

/* A GPU would answer cudaErrorNotReady. The answer here says that the event is finished. */
static void check_finished(cudaEvent_t event)
{
    struct jc_stack stack;

    if (jc_pending_has_passed(&event->mark))
        return;
    jc_pending_await_mark(&event->mark);
    jc_capture_stack(&stack);
    jc_finding_report(&(struct jc_finding){.kind = "unfinished_event",
                                           .warns = true,
                                           .site = (const void *)jc_stack_hash(&stack),
                                           .stack = &stack,
                                           .describe = add_recording,
                                           .context = &event->recorded});
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(milliseconds);
    JC_TRY(jc_call_notice_fault());
    JC_TRY(check_timed(start, "first"));
    JC_TRY(check_timed(end, "second"));
    check_finished(end);
    check_finished(start);
    *milliseconds = (float)((double)(end->time - start->time) / 1e6);
    return cudaSuccess;
}
