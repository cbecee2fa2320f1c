/* Each kind of graph node: adding one, and reading and changing what it does. */
#include "cpu/api/copy.h"
#include "cpu/api/event.h"
#include "cpu/api/executable.h"
#include "cpu/api/launch.h"
#include "cpu/api/memory.h"

#include <stdlib.h>

/* Where some work goes: into a new node of `graph`, or into `node`. */
struct target {
    bool is_new;
    cudaGraphNode_t *added;
    cudaGraph_t graph;
    const cudaGraphNode_t *dependencies;
    size_t count;

    bool is_in_executable;
    cudaGraphExec_t exec;
    cudaGraphNode_t node;
};

#define NEW_NODE ((struct target){true, node, graph, dependencies, .count = count})
#define OLD_NODE ((struct target){.node = node})
#define EXECUTABLE_NODE ((struct target){.is_in_executable = true, .exec = exec, .node = node})

static cudaError_t check_type(cudaGraphNode_t node, enum cudaGraphNodeType type)
{
    JC_TRY(jc_graph_check_node(node));
    JC_REQUIRE(node->work.type == type, "the node is of another type");
    return cudaSuccess;
}

static cudaError_t put(struct target target, const struct jc_work *work)
{
    if (target.is_new) {
        JC_REQUIRE(target.added, "the argument 'node' is a null pointer");
        JC_TRY(jc_graph_check_nodes(target.graph, target.dependencies, target.count));
        *target.added = jc_graph_add(target.graph, work, target.dependencies, target.count);
        return cudaSuccess;
    }
    if (target.is_in_executable)
        JC_TRY(jc_executable_node(target.exec, target.node, &target.node));
    JC_TRY(check_type(target.node, work->type));

    struct jc_work clone = jc_work_clone(work);
    jc_work_release(&target.node->work);
    target.node->work = clone;
    return cudaSuccess;
}

static cudaError_t put_kernel(struct target target, const struct cudaKernelNodeParams *params)
{
    struct jc_work work = {.type = cudaGraphNodeTypeKernel};

    JC_REQUIRE_GIVEN(params);
    JC_TRY(jc_launching_prepare(
        params->func,
        &(struct jc_shape){params->gridDim, params->blockDim, params->sharedMemBytes, false},
        params->kernelParams, &work.launch));

    cudaError_t status = put(target, &work);
    free(work.launch);
    return status;
}

static cudaError_t put_copy(struct target target, const struct cudaMemcpy3DParms *params)
{
    struct jc_work work;

    JC_TRY(jc_copy_3d(params, &work));
    return put(target, &work);
}

static cudaError_t put_linear_copy(struct target target, void *dst, const void *src, size_t bytes,
                                   enum cudaMemcpyKind kind)
{
    struct jc_work work;

    JC_TRY(jc_copy_linear(dst, src, bytes, kind, &work));
    return put(target, &work);
}

static cudaError_t put_fill(struct target target, const struct cudaMemsetParams *params)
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
    return put(target, &work);
}

static cudaError_t put_host(struct target target, const struct cudaHostNodeParams *params)
{
    JC_REQUIRE(params && params->fn, "no host function is given");
    return put(target, &(struct jc_work){cudaGraphNodeTypeHost, .host = *params});
}

static cudaError_t put_child(struct target target, cudaGraph_t child)
{
    JC_TRY(jc_graph_check(child));
    return put(target, &(struct jc_work){cudaGraphNodeTypeGraph, .graph = child});
}

static cudaError_t put_event(struct target target, enum cudaGraphNodeType type, cudaEvent_t event)
{
    JC_TRY(jc_event_check(event));
    return put(target, &(struct jc_work){type, .event = event});
}

cudaError_t cudaGraphAddEmptyNode(JC_NEW_NODE)
{
    JC_ENTER();
    return put(NEW_NODE, &(struct jc_work){.type = cudaGraphNodeTypeEmpty});
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(JC_NEW_NODE, const void *symbol, const void *src,
                                           size_t bytes, size_t offset, enum cudaMemcpyKind kind)
{
    struct jc_work work;

    JC_ENTER();
    JC_TRY(jc_copy_to_symbol(symbol, src, bytes, offset, kind, &work));
    return put(NEW_NODE, &work);
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(JC_NEW_NODE, void *dst, const void *symbol,
                                             size_t bytes, size_t offset, enum cudaMemcpyKind kind)
{
    struct jc_work work;

    JC_ENTER();
    JC_TRY(jc_copy_from_symbol(dst, symbol, bytes, offset, kind, &work));
    return put(NEW_NODE, &work);
}

cudaError_t cudaGraphAddMemAllocNode(JC_NEW_NODE, struct cudaMemAllocNodeParams *params)
{
    struct jc_work work = {.type = cudaGraphNodeTypeMemAlloc};

    JC_ENTER();
    JC_REQUIRE(params && params->bytesize, "no size is given");
    JC_TRY(jc_graph_check_nodes(graph, dependencies, count));
    JC_TRY(jc_memory_allocate(&params->dptr, params->bytesize, cudaMemoryTypeDevice, JC_FROM_GRAPH,
                              &work.allocation));
    return put(NEW_NODE, &work);
}

cudaError_t cudaGraphAddMemFreeNode(JC_NEW_NODE, void *pointer)
{
    struct jc_allocation *allocation = jc_allocation_near(pointer);

    JC_ENTER();
    JC_REQUIRE(allocation && allocation->source == JC_FROM_GRAPH &&
                   allocation->start == (uintptr_t)pointer,
               "a graph can free only what a graph has allocated");
    return put(NEW_NODE, &(struct jc_work){cudaGraphNodeTypeMemFree, .allocation = allocation});
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, struct cudaKernelNodeParams *params)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(params);
    JC_TRY(check_type(node, cudaGraphNodeTypeKernel));
    JC_REQUIRE_OR(cudaErrorInvalidDeviceFunction, !node->work.is_library_work,
                  "the kernel belongs to a library");

    const struct jc_launch *launch = node->work.launch;
    *params = (struct cudaKernelNodeParams){
        (void *)launch->kernel->host,           launch->shape.grid,         launch->shape.block,
        (unsigned)launch->shape.dynamic_shared, (void **)launch->arguments, NULL};
    return cudaSuccess;
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, struct cudaMemcpy3DParms *params)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(params);
    JC_TRY(check_type(node, cudaGraphNodeTypeMemcpy));
    *params = node->work.copy.asked;
    return cudaSuccess;
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, struct cudaMemsetParams *params)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(params);
    JC_TRY(check_type(node, cudaGraphNodeTypeMemset));

    const struct jc_fill *fill = &node->work.fill;
    *params = (struct cudaMemsetParams){fill->to.start,
                                        fill->to.pitch,
                                        fill->value,
                                        fill->element_size,
                                        fill->extent.width / fill->element_size,
                                        fill->extent.height};
    return cudaSuccess;
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, struct cudaHostNodeParams *params)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(params);
    JC_TRY(check_type(node, cudaGraphNodeTypeHost));
    *params = node->work.host;
    return cudaSuccess;
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t *graph)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(graph);
    JC_TRY(check_type(node, cudaGraphNodeTypeGraph));
    *graph = node->work.graph;
    return cudaSuccess;
}

static cudaError_t get_event(cudaGraphNode_t node, enum cudaGraphNodeType type, cudaEvent_t *event)
{
    JC_REQUIRE_GIVEN(event);
    JC_TRY(check_type(node, type));
    *event = node->work.event;
    return cudaSuccess;
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaGraph_t child)
{
    cudaGraphExecUpdateResultInfo info;
    cudaGraphNode_t own;

    JC_ENTER();
    JC_TRY(jc_graph_check(child));
    JC_TRY(jc_executable_node(exec, node, &own));
    JC_TRY(check_type(own, cudaGraphNodeTypeGraph));
    JC_REQUIRE(jc_executable_can_become(own->work.graph, child, &info),
               "the new graph has other nodes or edges than the old one");
    return put_child(EXECUTABLE_NODE, child);
}

cudaError_t cudaGraphAddKernelNode(JC_NEW_NODE, const struct cudaKernelNodeParams *params)
{
    JC_ENTER();
    return put_kernel(NEW_NODE, params);
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const struct cudaKernelNodeParams *params)
{
    JC_ENTER();
    return put_kernel(OLD_NODE, params);
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const struct cudaKernelNodeParams *params)
{
    JC_ENTER();
    return put_kernel(EXECUTABLE_NODE, params);
}

cudaError_t cudaGraphAddMemcpyNode(JC_NEW_NODE, const struct cudaMemcpy3DParms *params)
{
    JC_ENTER();
    return put_copy(NEW_NODE, params);
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
                                         const struct cudaMemcpy3DParms *params)
{
    JC_ENTER();
    return put_copy(OLD_NODE, params);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const struct cudaMemcpy3DParms *params)
{
    JC_ENTER();
    return put_copy(EXECUTABLE_NODE, params);
}

cudaError_t cudaGraphAddMemcpyNode1D(JC_NEW_NODE, void *dst, const void *src, size_t bytes,
                                     enum cudaMemcpyKind kind)
{
    JC_ENTER();
    return put_linear_copy(NEW_NODE, dst, src, bytes, kind);
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void *dst, const void *src,
                                           size_t bytes, enum cudaMemcpyKind kind)
{
    JC_ENTER();
    return put_linear_copy(OLD_NODE, dst, src, bytes, kind);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec, cudaGraphNode_t node,
                                               void *dst, const void *src, size_t bytes,
                                               enum cudaMemcpyKind kind)
{
    JC_ENTER();
    return put_linear_copy(EXECUTABLE_NODE, dst, src, bytes, kind);
}

cudaError_t cudaGraphAddMemsetNode(JC_NEW_NODE, const struct cudaMemsetParams *params)
{
    JC_ENTER();
    return put_fill(NEW_NODE, params);
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node,
                                         const struct cudaMemsetParams *params)
{
    JC_ENTER();
    return put_fill(OLD_NODE, params);
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const struct cudaMemsetParams *params)
{
    JC_ENTER();
    return put_fill(EXECUTABLE_NODE, params);
}

cudaError_t cudaGraphAddHostNode(JC_NEW_NODE, const struct cudaHostNodeParams *params)
{
    JC_ENTER();
    return put_host(NEW_NODE, params);
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node,
                                       const struct cudaHostNodeParams *params)
{
    JC_ENTER();
    return put_host(OLD_NODE, params);
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                           const struct cudaHostNodeParams *params)
{
    JC_ENTER();
    return put_host(EXECUTABLE_NODE, params);
}

cudaError_t cudaGraphAddChildGraphNode(JC_NEW_NODE, cudaGraph_t child)
{
    JC_ENTER();
    return put_child(NEW_NODE, child);
}

cudaError_t cudaGraphAddEventRecordNode(JC_NEW_NODE, cudaEvent_t event)
{
    JC_ENTER();
    return put_event(NEW_NODE, cudaGraphNodeTypeEventRecord, event);
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event)
{
    JC_ENTER();
    return get_event(node, cudaGraphNodeTypeEventRecord, event);
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event)
{
    JC_ENTER();
    return put_event(OLD_NODE, cudaGraphNodeTypeEventRecord, event);
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaEvent_t event)
{
    JC_ENTER();
    return put_event(EXECUTABLE_NODE, cudaGraphNodeTypeEventRecord, event);
}

cudaError_t cudaGraphAddEventWaitNode(JC_NEW_NODE, cudaEvent_t event)
{
    JC_ENTER();
    return put_event(NEW_NODE, cudaGraphNodeTypeWaitEvent, event);
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event)
{
    JC_ENTER();
    return get_event(node, cudaGraphNodeTypeWaitEvent, event);
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event)
{
    JC_ENTER();
    return put_event(OLD_NODE, cudaGraphNodeTypeWaitEvent, event);
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
                                               cudaEvent_t event)
{
    JC_ENTER();
    return put_event(EXECUTABLE_NODE, cudaGraphNodeTypeWaitEvent, event);
}
