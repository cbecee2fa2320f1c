/* Conditional nodes, and the handles through which kernels steer them. */
#include "cpu/api/conditional.h"

#include "cpu/executor/block.h"
#include "cpu/executor/fault.h"
#include "cpu/util.h"

#include <limits.h>
#include <stdlib.h>

bool (*jc_conditional_must_stop)(void);

/* NULL if the graph has no such handle. */
static struct jc_condition *condition_of(cudaGraph_t graph, cudaGraphConditionalHandle handle)
{
    graph = jc_graph_outermost(graph);
    return handle - 1 < graph->condition_count ? &graph->conditions[handle - 1] : NULL;
}

static bool uses_handle(cudaGraphNode_t node, const void *handle)
{
    return node->work.type == cudaGraphNodeTypeConditional &&
           node->work.conditional.handle == *(const cudaGraphConditionalHandle *)handle;
}

static bool is_used(cudaGraph_t graph, cudaGraphConditionalHandle handle)
{
    return jc_graph_search(jc_graph_outermost(graph), uses_handle, &handle) != NULL;
}

static void add_condition(cudaGraph_t graph, unsigned initial, bool is_reset_by_launch)
{
    graph->conditions =
        jc_grow(graph->conditions, graph->condition_count, sizeof *graph->conditions);
    graph->conditions[graph->condition_count++] =
        (struct jc_condition){0, initial, is_reset_by_launch};
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *handle, cudaGraph_t graph,
                                             unsigned defaultValue, unsigned flags)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(handle);
    JC_TRY(jc_graph_check(graph));
    JC_REQUIRE(flags <= cudaGraphCondAssignDefault,
               "the flags must be 0 or cudaGraphCondAssignDefault");
    graph = jc_graph_outermost(graph);
    add_condition(graph, defaultValue, flags);
    *handle = graph->condition_count;
    return cudaSuccess;
}

cudaError_t jc_conditional_check_new(cudaGraph_t graph,
                                     const struct cudaConditionalNodeParams *params)
{
    static const struct {
        unsigned most_bodies;
        const char *rule;
    } types[] = {
        [cudaGraphCondTypeIf] = {2, "an if node has 1 or 2 bodies"},
        [cudaGraphCondTypeWhile] = {1, "a while node has 1 body"},
        [cudaGraphCondTypeSwitch] = {INT_MAX, "a switch node has a body for each case"},
    };

    JC_TRY(jc_graph_check(graph));
    JC_REQUIRE((unsigned)params->type <= cudaGraphCondTypeSwitch,
               "%d is not a cudaGraphConditionalNodeType", params->type);
    JC_REQUIRE(params->size > 0 && params->size <= types[params->type].most_bodies,
               "%s, so its size cannot be %u", types[params->type].rule, params->size);
    JC_REQUIRE(condition_of(graph, params->handle),
               "the handle did not come from cudaGraphConditionalHandleCreate for this graph");
    JC_REQUIRE(!is_used(graph, params->handle),
               "another node has this handle; each conditional node needs its own");
    return cudaSuccess;
}

static bool is_in_body(cudaGraphNode_t node)
{
    for (node = node->graph->owner; node; node = node->graph->owner)
        if (node->work.type == cudaGraphNodeTypeConditional)
            return true;
    return false;
}

static bool is_pageable(struct jc_box box)
{
    return jc_memory_type(box.start, NULL) == cudaMemoryTypeUnregistered &&
           !jc_allocation_near(box.start);
}

/* A GPU runs a body by itself, with no help from the host. */
static bool is_misplaced(cudaGraphNode_t node, const void *unused)
{
    (void)unused;
    switch (node->work.type) {
    case cudaGraphNodeTypeMemcpy:
        return is_in_body(node) &&
               (is_pageable(node->work.copy.to) || is_pageable(node->work.copy.from));
    case cudaGraphNodeTypeHost:
    case cudaGraphNodeTypeWaitEvent:
    case cudaGraphNodeTypeEventRecord:
    case cudaGraphNodeTypeMemAlloc:
    case cudaGraphNodeTypeMemFree:
        return is_in_body(node);
    default:
        return false;
    }
}

cudaError_t jc_conditional_check_graph(cudaGraph_t graph, cudaGraphInstantiateParams *outcome)
{
    for (size_t handle = 1; handle <= graph->condition_count; handle++) {
        outcome->result_out = cudaGraphInstantiateConditionalHandleUnused;
        JC_REQUIRE(is_used(graph, handle),
                   "the graph's conditional handle number %zu belongs to no node", handle);
    }

    cudaGraphNode_t node = outcome->errNode_out = jc_graph_search(graph, is_misplaced, NULL);
    bool is_copy = node && node->work.type == cudaGraphNodeTypeMemcpy;

    outcome->result_out = is_copy ? cudaGraphInstantiateMultipleDevicesNotSupported
                                  : cudaGraphInstantiateNodeOperationNotSupported;
    JC_REQUIRE(!is_copy, "a conditional node's body cannot copy pageable host memory; allocate it "
                         "with cudaMallocHost");
    JC_REQUIRE(
        !node,
        "a conditional node's body cannot hold host functions, events, allocations or frees");
    return cudaSuccess;
}

void jc_conditional_copy_handles(cudaGraph_t to, cudaGraph_t from)
{
    free(to->conditions);
    to->conditions = NULL;
    to->condition_count = 0;
    for (size_t i = 0; i < from->condition_count; i++)
        add_condition(to, from->conditions[i].initial, from->conditions[i].is_reset_by_launch);
}

void jc_conditional_reset_handles(cudaGraph_t graph)
{
    for (size_t i = 0; i < graph->condition_count; i++)
        if (graph->conditions[i].is_reset_by_launch)
            graph->conditions[i].value = graph->conditions[i].initial;
}

static bool must_stop(void)
{
    return jc_fault_code() != cudaSuccess ||
           (jc_conditional_must_stop && jc_conditional_must_stop());
}

void jc_conditional_run(cudaGraphNode_t node, struct jc_track track)
{
    const struct cudaConditionalNodeParams *params = &node->work.conditional;
    const struct jc_condition *condition = condition_of(node->graph, params->handle);
    unsigned chosen =
        params->type == cudaGraphCondTypeSwitch ? condition->value : !condition->value;

    if (params->type == cudaGraphCondTypeWhile)
        while (condition->value && !must_stop())
            jc_graph_run(params->phGraph_out[0], track);
    else if (chosen < params->size)
        jc_graph_run(params->phGraph_out[chosen], track);
}

void cudaGraphSetConditional(cudaGraphConditionalHandle handle, unsigned value)
{
    cudaGraph_t graph = jc_self ? jc_self->launch->graph : NULL;
    struct jc_condition *condition = graph ? condition_of(graph, handle) : NULL;

    if (!condition)
        jc_kernel_fault(cudaErrorIllegalAddress, "cudaGraphSetConditional was called %s",
                        graph ? "with a handle that the kernel's graph does not have"
                              : "by a kernel that no graph has launched");
    condition->value = value;
}
