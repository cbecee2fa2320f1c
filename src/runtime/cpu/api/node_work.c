/* Checks the parameters of each kind of node, and puts their work into a graph. */
#include "cpu/api/node_work.h"

#include "cpu/api/conditional.h"
#include "cpu/api/copy.h"
#include "cpu/api/event.h"
#include "cpu/api/executable.h"
#include "cpu/api/launch.h"
#include "cpu/api/memory.h"

#include <stdlib.h>

/* Fails the call unless work of that type can go there. Finds an executable graph's own node. */
static cudaError_t resolve(struct jc_node_target *target, enum cudaGraphNodeType type)
{
    if (target->is_new) {
        JC_REQUIRE(target->added, "the argument 'node' is a null pointer");
        return jc_graph_check_nodes(target->graph, target->dependencies, target->count);
    }
    if (target->is_in_executable)
        JC_TRY(jc_executable_node(target->exec, target->node, &target->node));
    JC_TRY(jc_graph_check_type(target->node, type));
    JC_REQUIRE_OR(cudaErrorNotSupported, type < cudaGraphNodeTypeMemAlloc,
                  "memory nodes and conditional nodes cannot be changed");
    return cudaSuccess;
}

/* The target has been resolved. */
static cudaGraphNode_t place(struct jc_node_target target, const struct jc_work *work)
{
    if (target.is_new)
        return *target.added = jc_graph_add(target.graph, work, target.dependencies, target.count);
    jc_graph_set_work(target.node, jc_work_clone(work));
    return target.node;
}

cudaError_t jc_node_put(struct jc_node_target target, const struct jc_work *work)
{
    JC_TRY(resolve(&target, work->type));
    place(target, work);
    return cudaSuccess;
}

cudaError_t jc_node_put_kernel(struct jc_node_target target,
                               const struct cudaKernelNodeParams *params)
{
    struct jc_work work = {.type = cudaGraphNodeTypeKernel};

    JC_REQUIRE_GIVEN(params);
    JC_TRY(resolve(&target, work.type));

    struct jc_shape shape = {params->gridDim, params->blockDim, params->sharedMemBytes,
                             !target.is_new && jc_work_is_cooperative(&target.node->work)};
    JC_TRY(jc_launching_prepare(params->func, &shape, params->kernelParams, &work.launch));
    place(target, &work);
    free(work.launch);
    return cudaSuccess;
}

cudaError_t jc_node_put_copy(struct jc_node_target target, const struct cudaMemcpy3DParms *params)
{
    struct jc_work work;

    JC_TRY(jc_copy_3d(params, &work));
    return jc_node_put(target, &work);
}

cudaError_t jc_node_put_linear_copy(struct jc_node_target target, void *dst, const void *src,
                                    size_t bytes, enum cudaMemcpyKind kind)
{
    struct jc_work work;

    JC_TRY(jc_copy_linear(dst, src, bytes, kind, &work));
    return jc_node_put(target, &work);
}

cudaError_t jc_node_put_fill(struct jc_node_target target, const struct cudaMemsetParams *params)
{
    struct jc_work work;

    JC_REQUIRE_GIVEN(params);
    JC_REQUIRE(params->elementSize == 1 || params->elementSize == 2 || params->elementSize == 4,
               "an element has 1, 2 or 4 bytes, not %u", params->elementSize);
    JC_TRY(jc_copy_fill((struct jc_fill){{params->dst, params->pitch, 0},
                                         {params->width * params->elementSize, params->height, 1},
                                         params->value,
                                         params->elementSize},
                        &work));
    return jc_node_put(target, &work);
}

cudaError_t jc_node_put_host(struct jc_node_target target, const struct cudaHostNodeParams *params)
{
    JC_REQUIRE(params && params->fn, "no host function is given");
    return jc_node_put(target, &(struct jc_work){cudaGraphNodeTypeHost, .host = *params});
}

cudaError_t jc_node_put_child(struct jc_node_target target, cudaGraph_t child)
{
    cudaGraphExecUpdateResultInfo info;

    JC_TRY(jc_graph_check_copyable(child));
    if (!target.is_in_executable)
        return jc_node_put(target, &(struct jc_work){cudaGraphNodeTypeGraph, .graph = child});
    JC_TRY(resolve(&target, cudaGraphNodeTypeGraph));
    JC_REQUIRE(jc_executable_can_become(target.node->work.graph, child, &info),
               "the new graph has other nodes or edges than the old one");
    jc_executable_become(target.node->work.graph, child);
    return cudaSuccess;
}

cudaError_t jc_node_put_event(struct jc_node_target target, enum cudaGraphNodeType type,
                              cudaEvent_t event)
{
    JC_TRY(jc_event_check(event));
    return jc_node_put(target, &(struct jc_work){type, .event = event});
}

cudaError_t jc_node_put_allocation(struct jc_node_target target,
                                   struct cudaMemAllocNodeParams *params)
{
    struct jc_work work = {.type = cudaGraphNodeTypeMemAlloc};

    JC_TRY(resolve(&target, work.type));
    JC_REQUIRE(params && params->bytesize, "no size is given");
    JC_TRY(jc_memory_allocate(&params->dptr, params->bytesize, cudaMemoryTypeDevice, JC_FROM_GRAPH,
                              &work.allocation));
    place(target, &work);
    return cudaSuccess;
}

cudaError_t jc_node_put_free(struct jc_node_target target, void *pointer)
{
    struct jc_allocation *allocation = jc_allocation_near(pointer);

    JC_REQUIRE(allocation && allocation->source == JC_FROM_GRAPH &&
                   allocation->start == (uintptr_t)pointer,
               "a graph can free only what a graph has allocated");
    return jc_node_put(target,
                       &(struct jc_work){cudaGraphNodeTypeMemFree, .allocation = allocation});
}

static cudaError_t move_child(struct jc_node_target target, cudaGraph_t child)
{
    JC_TRY(jc_graph_check_copyable(child));
    JC_TRY(resolve(&target, cudaGraphNodeTypeGraph));
    JC_REQUIRE_OR(cudaErrorNotSupported, target.is_new,
                  "a graph can be moved only into a new node");
    JC_REQUIRE_OR(cudaErrorNotSupported, !child->owner, "the graph already belongs to a node");
    JC_REQUIRE(child != jc_graph_outermost(target.graph), "a graph cannot be moved into itself");
    jc_graph_set_work(place(target, &(struct jc_work){.type = cudaGraphNodeTypeEmpty}),
                      (struct jc_work){cudaGraphNodeTypeGraph, .graph = child});
    child->was_moved = true;
    return cudaSuccess;
}

static cudaError_t add_conditional(struct jc_node_target target,
                                   struct cudaConditionalNodeParams *params)
{
    struct jc_work work = {cudaGraphNodeTypeConditional,
                           .conditional = {params->handle, params->type, params->size, NULL}};

    JC_TRY(resolve(&target, work.type));
    JC_TRY(jc_conditional_check_new(target.graph, params));
    params->phGraph_out = place(target, &work)->work.conditional.phGraph_out;
    return cudaSuccess;
}

static bool are_zeros(const void *bytes, size_t size)
{
    while (size && !((const char *)bytes)[size - 1])
        size--;
    return size == 0;
}

static cudaError_t check_unused_part(const struct cudaGraphNodeParams *params)
{
    static const size_t sizes[cudaGraphNodeTypeCount] = {
        [cudaGraphNodeTypeKernel] = sizeof params->kernel,
        [cudaGraphNodeTypeMemcpy] = sizeof params->memcpy,
        [cudaGraphNodeTypeMemset] = sizeof params->memset,
        [cudaGraphNodeTypeHost] = sizeof params->host,
        [cudaGraphNodeTypeGraph] = sizeof params->graph,
        [cudaGraphNodeTypeWaitEvent] = sizeof params->eventWait,
        [cudaGraphNodeTypeEventRecord] = sizeof params->eventRecord,
        [cudaGraphNodeTypeMemAlloc] = sizeof params->alloc,
        [cudaGraphNodeTypeMemFree] = sizeof params->free,
        [cudaGraphNodeTypeConditional] = sizeof params->conditional,
    };
    size_t used = (unsigned)params->type < cudaGraphNodeTypeCount ? sizes[params->type]
                                                                  : sizeof params->reserved1;

    JC_REQUIRE(
        are_zeros(params->reserved0, sizeof params->reserved0) && !params->reserved2 &&
            are_zeros((const char *)params->reserved1 + used, sizeof params->reserved1 - used),
        "the bytes of cudaGraphNodeParams that this type of node does not use must be 0; start "
        "from = {} for each node");
    return cudaSuccess;
}

cudaError_t jc_node_put_any(struct jc_node_target target, struct cudaGraphNodeParams *params)
{
    JC_REQUIRE_GIVEN(params);
    JC_TRY(check_unused_part(params));
    switch (params->type) {
    case cudaGraphNodeTypeKernel:
        return jc_node_put_kernel(target, &params->kernel);
    case cudaGraphNodeTypeMemcpy:
        return jc_node_put_copy(target, &params->memcpy.copyParams);
    case cudaGraphNodeTypeMemset:
        return jc_node_put_fill(target, &params->memset);
    case cudaGraphNodeTypeHost:
        return jc_node_put_host(target, &params->host);
    case cudaGraphNodeTypeGraph:
        return params->graph.ownership == cudaGraphChildGraphOwnershipMove
                   ? move_child(target, params->graph.graph)
                   : jc_node_put_child(target, params->graph.graph);
    case cudaGraphNodeTypeEmpty:
        return jc_node_put(target, &(struct jc_work){.type = cudaGraphNodeTypeEmpty});
    case cudaGraphNodeTypeWaitEvent:
        return jc_node_put_event(target, params->type, params->eventWait.event);
    case cudaGraphNodeTypeEventRecord:
        return jc_node_put_event(target, params->type, params->eventRecord.event);
    case cudaGraphNodeTypeMemAlloc:
        JC_REQUIRE(params->alloc.poolProps.allocType == cudaMemAllocationTypePinned &&
                       params->alloc.poolProps.location.type != cudaMemLocationTypeInvalid,
                   "poolProps needs a location, and the allocType cudaMemAllocationTypePinned");
        return jc_node_put_allocation(target, &params->alloc);
    case cudaGraphNodeTypeMemFree:
        return jc_node_put_free(target, params->free.dptr);
    case cudaGraphNodeTypeConditional:
        return add_conditional(target, &params->conditional);
    default:
        return jc_call_fail(cudaErrorInvalidValue, "%d is not a type of node", params->type);
    }
}
