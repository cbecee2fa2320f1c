/* One piece of work that a stream does at once, or that a graph keeps for later. */
#include "cpu/api/work.h"

#include "cpu/api/event.h"
#include "cpu/api/graph.h"
#include "cpu/check/pending.h"
#include "cpu/check/unwritten.h"
#include "cpu/executor/block.h"
#include "cpu/executor/fault.h"
#include "cpu/executor/grid.h"
#include "cpu/executor/output.h"
#include "cpu/profile/activity.h"
#include "cpu/util.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct deferred {
    struct jc_work work;
    struct deferred *next;
};

struct queue {
    struct deferred *first, **end;
};

/* What the running grid has asked for: first its children, then its tail launches. */
static struct queue queues[2] = {{NULL, &queues[0].first}, {NULL, &queues[1].first}};
static pthread_mutex_t queue_lock = PTHREAD_MUTEX_INITIALIZER;
/* Keeps one host thread's grid from being taken for the parent of another's children. */
static pthread_mutex_t family_lock = PTHREAD_MUTEX_INITIALIZER;

bool jc_work_is_launch(const struct jc_work *work)
{
    return work->type == cudaGraphNodeTypeKernel && !work->is_library_work;
}

bool jc_work_is_cooperative(const struct jc_work *work)
{
    return jc_work_is_launch(work) && work->launch->shape.is_cooperative;
}

static bool uses_memory(const struct jc_work *work)
{
    return work->type == cudaGraphNodeTypeKernel || work->type == cudaGraphNodeTypeMemcpy ||
           work->type == cudaGraphNodeTypeMemset;
}

size_t jc_work_graph_count(const struct jc_work *work)
{
    return work->type == cudaGraphNodeTypeConditional ? work->conditional.size
                                                      : work->type == cudaGraphNodeTypeGraph;
}

cudaGraph_t jc_work_graph(const struct jc_work *work, size_t index)
{
    return work->type == cudaGraphNodeTypeConditional ? work->conditional.phGraph_out[index]
                                                      : work->graph;
}

/* Where there are none yet, the bodies are new and empty. */
static cudaGraph_t *clone_bodies(const struct cudaConditionalNodeParams *conditional)
{
    cudaGraph_t *bodies = jc_calloc(conditional->size, sizeof(cudaGraph_t));

    for (unsigned i = 0; i < conditional->size; i++)
        bodies[i] =
            conditional->phGraph_out ? jc_graph_clone(conditional->phGraph_out[i]) : jc_graph_new();
    return bodies;
}

struct jc_work jc_work_clone(const struct jc_work *work)
{
    struct jc_work clone = *work;

    if (jc_work_is_launch(work))
        clone.launch = jc_launch_clone(work->launch);
    else if (work->is_library_work)
        clone.library.data = jc_duplicate(work->library.data, work->library.size);
    else if (work->type == cudaGraphNodeTypeGraph)
        clone.graph = jc_graph_clone(work->graph);
    else if (work->type == cudaGraphNodeTypeConditional)
        clone.conditional.phGraph_out = clone_bodies(&work->conditional);
    return clone;
}

void jc_work_release(struct jc_work *clone)
{
    for (size_t i = 0; i < jc_work_graph_count(clone); i++)
        jc_graph_free(jc_work_graph(clone, i));
    if (jc_work_is_launch(clone))
        free(clone->launch);
    else if (clone->is_library_work)
        free((void *)clone->library.data);
    else if (clone->type == cudaGraphNodeTypeConditional)
        free(clone->conditional.phGraph_out);
    *clone = (struct jc_work){.type = cudaGraphNodeTypeEmpty};
}

void jc_work_defer(const struct jc_work *work, bool is_tail)
{
    struct deferred *deferred = jc_calloc(1, sizeof *deferred);
    struct queue *queue = &queues[is_tail];

    deferred->work = jc_work_clone(work);
    pthread_mutex_lock(&queue_lock);
    *queue->end = deferred;
    queue->end = &deferred->next;
    pthread_mutex_unlock(&queue_lock);
}

/* Returns what the grid that has just ended asked for, followed by `rest`. */
static struct deferred *take_deferred(struct deferred *rest)
{
    for (int i = 1; i >= 0; i--) {
        *queues[i].end = rest;
        rest = queues[i].first;
        queues[i] = (struct queue){NULL, &queues[i].first};
    }
    return rest;
}

static void run_grid(const struct jc_launch *launch)
{
    uint64_t start = jc_activity_start();

    jc_grid_run(launch);
    jc_activity_end_launch(launch, start);
}

static void run_on_device_memory(const struct jc_work *work);

/* Depth first, so that a grid's descendants have ended before its next sibling starts. */
static void run_family(const struct jc_launch *launch)
{
    pthread_mutex_lock(&family_lock);
    jc_call_note_launch(launch);
    run_grid(launch);
    for (struct deferred *next = take_deferred(NULL), *done; (done = next); free(done)) {
        if (jc_fault_code() == cudaSuccess && jc_work_is_launch(&done->work))
            run_grid(done->work.launch);
        else if (jc_fault_code() == cudaSuccess && uses_memory(&done->work))
            run_on_device_memory(&done->work);
        next = take_deferred(done->next);
        jc_work_release(&done->work);
    }
    pthread_mutex_unlock(&family_lock);
}

size_t jc_box_span(struct jc_box box, struct cudaExtent extent)
{
    size_t slices, rows, span;

    if (!extent.width || !extent.height || !extent.depth)
        return 0;
    if (__builtin_mul_overflow(extent.depth - 1, box.slice_pitch, &slices) ||
        __builtin_mul_overflow(extent.height - 1, box.pitch, &rows) ||
        __builtin_add_overflow(slices, rows, &span) ||
        __builtin_add_overflow(span, extent.width, &span))
        return SIZE_MAX;
    return span;
}

static char *row_of(struct jc_box box, size_t row, size_t height)
{
    return box.start + row / height * box.slice_pitch + row % height * box.pitch;
}

/* The allocation whose written bytes are tracked, if any. A graph may outlive the one it was made
 * for. */
static struct jc_allocation *tracked(struct jc_box box, struct cudaExtent extent)
{
    struct jc_allocation *allocation = jc_allocation_at(box.start);

    return allocation && allocation->unwritten && !allocation->unwritten->is_all_written &&
                   jc_allocation_holds(allocation, box.start, jc_box_span(box, extent))
               ? allocation
               : NULL;
}

static void note_filling(struct jc_allocation *to, struct jc_box box, struct cudaExtent extent)
{
    if (to && extent.height * extent.depth == 1)
        jc_short_fill_note_call(to, jc_call_name(), box.start, extent.width);
}

static void run_copy(const struct jc_copy *copy)
{
    struct jc_allocation *to = tracked(copy->to, copy->extent),
                         *from = tracked(copy->from, copy->extent);
    size_t height = copy->extent.height, width = copy->extent.width;

    if (from && jc_memory_type(copy->to.start, NULL) != cudaMemoryTypeDevice)
        jc_short_fill_check_copy(from, jc_call_name(), copy->from.start,
                                 jc_box_span(copy->from, copy->extent));
    note_filling(to, copy->to, copy->extent);
    for (size_t row = 0; row < height * copy->extent.depth; row++) {
        char *to_row = row_of(copy->to, row, height), *from_row = row_of(copy->from, row, height);

        if (copy->overrun && to)
            jc_unwritten_expose(to, to_row, width);
        jc_unwritten_copy(to, to_row, from, from_row, width);
        jc_pending_add(from_row, width, false);
        jc_pending_add(to_row, width, true);
        memmove(to_row, from_row, width - copy->overrun);
    }
    /* Rows that add up to all of it, as an array's do, put its reads on the quickest path. */
    if (to && jc_program.checks != JC_CHECKS_ALL && width * height * copy->extent.depth == to->size)
        jc_unwritten_mark(to, copy->to.start, to->size);
}

static void run_fill(const struct jc_fill *fill)
{
    struct jc_allocation *to = tracked(fill->to, fill->extent);

    note_filling(to, fill->to, fill->extent);
    for (size_t row = 0; row < fill->extent.height * fill->extent.depth; row++) {
        char *start = row_of(fill->to, row, fill->extent.height);

        jc_unwritten_mark(to, start, fill->extent.width);
        jc_pending_add(start, fill->extent.width, true);
        if (fill->element_size == 1)
            memset(start, (int)fill->value, fill->extent.width);
        for (size_t at = 0; fill->element_size > 1 && at < fill->extent.width;
             at += fill->element_size)
            memcpy(start + at, &fill->value, fill->element_size);
    }
}

static void run_on_device_memory(const struct jc_work *work)
{
    uint64_t start = jc_activity_start();

    jc_device_access_begin();
    if (work->type == cudaGraphNodeTypeMemcpy)
        run_copy(&work->copy);
    else if (work->type == cudaGraphNodeTypeMemset)
        run_fill(&work->fill);
    else
        work->library.function((void *)work->library.data);
    jc_device_access_end();
    jc_activity_end_work(work, start);
}

/* Such a copy goes through a buffer of the driver's, which has to wait for the data. */
static bool is_copy_to_pageable(const struct jc_work *work)
{
    return work->type == cudaGraphNodeTypeMemcpy &&
           jc_memory_type(work->copy.to.start, NULL) == cudaMemoryTypeUnregistered;
}

static void run_as_job(const struct jc_work *work, struct jc_track track)
{
    struct jc_job job = {.track = track};

    if (jc_work_is_launch(work)) {
        job.kernel = work->launch->code.name;
        job.stack = work->launch->stack;
    } else {
        job.call = jc_call_name();
        jc_capture_stack(&job.stack);
    }
    jc_pending_begin(&job);
    if (jc_work_is_launch(work))
        run_family(work->launch);
    else
        run_on_device_memory(work);
    jc_pending_end(&job);
    if (is_copy_to_pageable(work))
        jc_pending_await_track(track);
}

void jc_work_run(const struct jc_work *work, struct jc_track track)
{
    if (jc_fault_code() != cudaSuccess)
        return;
    switch (work->type) {
    case cudaGraphNodeTypeKernel:
    case cudaGraphNodeTypeMemcpy:
    case cudaGraphNodeTypeMemset:
        run_as_job(work, track);
        break;
    case cudaGraphNodeTypeHost:
        /* The function may tell the rest of the host how far the stream has come. */
        jc_pending_await_track(track);
        jc_output_flush();
        work->host.fn(work->host.userData);
        break;
    case cudaGraphNodeTypeGraph:
        jc_graph_run(work->graph, track);
        break;
    case cudaGraphNodeTypeEventRecord:
        jc_event_stamp(work->event, track);
        break;
    case cudaGraphNodeTypeWaitEvent:
        jc_event_hold(work->event, track);
        break;
    default:
        break;
    }
}
