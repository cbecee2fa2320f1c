/* The calls for each kind of graph node: adding one, and reading and changing what it does. */
#include "cpu/api/copy.h"
#include "cpu/api/node_work.h"

#define NEW_NODE ((struct jc_node_target){true, node, graph, dependencies, .count = count})
#define OLD_NODE ((struct jc_node_target){.node = node})
#define EXECUTABLE_NODE                                                                            \
    ((struct jc_node_target){.is_in_executable = true, .exec = exec, .node = node})

cudaError_t cudaGraphAddEmptyNode(JC_NEW_NODE)
{
    JC_ENTER();
    return jc_node_put(NEW_NODE, &(struct jc_work){.type = cudaGraphNodeTypeEmpty});
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph,
                             const cudaGraphNode_t *dependencies, const cudaGraphEdgeData *edges,
                             size_t count, struct cudaGraphNodeParams *params)
{
    (void)edges;
    JC_ENTER();
    return jc_node_put_any(NEW_NODE, params);
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, struct cudaGraphNodeParams *params)
{
    JC_ENTER();
    return jc_node_put_any(OLD_NODE, params);
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                       struct cudaGraphNodeParams *params)
{
    JC_ENTER();
    return jc_node_put_any(EXECUTABLE_NODE, params);
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(JC_NEW_NODE, const void *symbol, const void *src,
                                           size_t bytes, size_t offset, enum cudaMemcpyKind kind)
{
    struct jc_work work;

    JC_ENTER();
    JC_TRY(jc_copy_to_symbol(symbol, src, bytes, offset, kind, &work));
    return jc_node_put(NEW_NODE, &work);
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(JC_NEW_NODE, void *dst, const void *symbol,
                                             size_t bytes, size_t offset, enum cudaMemcpyKind kind)
{
    struct jc_work work;

    JC_ENTER();
    JC_TRY(jc_copy_from_symbol(dst, symbol, bytes, offset, kind, &work));
    return jc_node_put(NEW_NODE, &work);
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void *symbol,
                                                 const void *src, size_t bytes, size_t offset,
                                                 enum cudaMemcpyKind kind)
{
    struct jc_work work;

    JC_ENTER();
    JC_TRY(jc_copy_to_symbol(symbol, src, bytes, offset, kind, &work));
    return jc_node_put(OLD_NODE, &work);
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *dst,
                                                   const void *symbol, size_t bytes, size_t offset,
                                                   enum cudaMemcpyKind kind)
{
    struct jc_work work;

    JC_ENTER();
    JC_TRY(jc_copy_from_symbol(dst, symbol, bytes, offset, kind, &work));
    return jc_node_put(OLD_NODE, &work);
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                     const void *symbol, const void *src,
                                                     size_t bytes, size_t offset,
                                                     enum cudaMemcpyKind kind)
{
    struct jc_work work;

    JC_ENTER();
    JC_TRY(jc_copy_to_symbol(symbol, src, bytes, offset, kind, &work));
    return jc_node_put(EXECUTABLE_NODE, &work);
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                       void *dst, const void *symbol, size_t bytes,
                                                       size_t offset, enum cudaMemcpyKind kind)
{
    struct jc_work work;

    JC_ENTER();
    JC_TRY(jc_copy_from_symbol(dst, symbol, bytes, offset, kind, &work));
    return jc_node_put(EXECUTABLE_NODE, &work);
}

cudaError_t cudaGraphAddMemAllocNode(JC_NEW_NODE, struct cudaMemAllocNodeParams *params)
{
    JC_ENTER();
    return jc_node_put_allocation(NEW_NODE, params);
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node,
                                           struct cudaMemAllocNodeParams *params)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(params);
    JC_TRY(jc_graph_check_type(node, cudaGraphNodeTypeMemAlloc));
    *params = (struct cudaMemAllocNodeParams){
        .poolProps = {cudaMemAllocationTypePinned, .location = {cudaMemLocationTypeDevice, 0}},
        .bytesize = node->work.allocation->size,
        .dptr = (void *)node->work.allocation->start,
    };
    return cudaSuccess;
}

cudaError_t cudaGraphAddMemFreeNode(JC_NEW_NODE, void *pointer)
{
    JC_ENTER();
    return jc_node_put_free(NEW_NODE, pointer);
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void *pointer)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(pointer);
    JC_TRY(jc_graph_check_type(node, cudaGraphNodeTypeMemFree));
    *(void **)pointer = (void *)node->work.allocation->start;
    return cudaSuccess;
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, struct cudaKernelNodeParams *params)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(params);
    JC_TRY(jc_graph_check_type(node, cudaGraphNodeTypeKernel));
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
    JC_TRY(jc_graph_check_type(node, cudaGraphNodeTypeMemcpy));
    *params = node->work.copy.asked;
    return cudaSuccess;
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, struct cudaMemsetParams *params)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(params);
    JC_TRY(jc_graph_check_type(node, cudaGraphNodeTypeMemset));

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
    JC_TRY(jc_graph_check_type(node, cudaGraphNodeTypeHost));
    *params = node->work.host;
    return cudaSuccess;
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t *graph)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(graph);
    JC_TRY(jc_graph_check_type(node, cudaGraphNodeTypeGraph));
    *graph = node->work.graph;
    return cudaSuccess;
}

static cudaError_t get_event(cudaGraphNode_t node, enum cudaGraphNodeType type, cudaEvent_t *event)
{
    JC_REQUIRE_GIVEN(event);
    JC_TRY(jc_graph_check_type(node, type));
    *event = node->work.event;
    return cudaSuccess;
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaGraph_t child)
{
    JC_ENTER();
    return jc_node_put_child(EXECUTABLE_NODE, child);
}

cudaError_t cudaGraphAddKernelNode(JC_NEW_NODE, const struct cudaKernelNodeParams *params)
{
    JC_ENTER();
    return jc_node_put_kernel(NEW_NODE, params);
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const struct cudaKernelNodeParams *params)
{
    JC_ENTER();
    return jc_node_put_kernel(OLD_NODE, params);
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const struct cudaKernelNodeParams *params)
{
    JC_ENTER();
    return jc_node_put_kernel(EXECUTABLE_NODE, params);
}

cudaError_t cudaGraphAddMemcpyNode(JC_NEW_NODE, const struct cudaMemcpy3DParms *params)
{
    JC_ENTER();
    return jc_node_put_copy(NEW_NODE, params);
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
                                         const struct cudaMemcpy3DParms *params)
{
    JC_ENTER();
    return jc_node_put_copy(OLD_NODE, params);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const struct cudaMemcpy3DParms *params)
{
    JC_ENTER();
    return jc_node_put_copy(EXECUTABLE_NODE, params);
}

cudaError_t cudaGraphAddMemcpyNode1D(JC_NEW_NODE, void *dst, const void *src, size_t bytes,
                                     enum cudaMemcpyKind kind)
{
    JC_ENTER();
    return jc_node_put_linear_copy(NEW_NODE, dst, src, bytes, kind);
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void *dst, const void *src,
                                           size_t bytes, enum cudaMemcpyKind kind)
{
    JC_ENTER();
    return jc_node_put_linear_copy(OLD_NODE, dst, src, bytes, kind);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec, cudaGraphNode_t node,
                                               void *dst, const void *src, size_t bytes,
                                               enum cudaMemcpyKind kind)
{
    JC_ENTER();
    return jc_node_put_linear_copy(EXECUTABLE_NODE, dst, src, bytes, kind);
}

cudaError_t cudaGraphAddMemsetNode(JC_NEW_NODE, const struct cudaMemsetParams *params)
{
    JC_ENTER();
    return jc_node_put_fill(NEW_NODE, params);
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node,
                                         const struct cudaMemsetParams *params)
{
    JC_ENTER();
    return jc_node_put_fill(OLD_NODE, params);
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const struct cudaMemsetParams *params)
{
    JC_ENTER();
    return jc_node_put_fill(EXECUTABLE_NODE, params);
}

cudaError_t cudaGraphAddHostNode(JC_NEW_NODE, const struct cudaHostNodeParams *params)
{
    JC_ENTER();
    return jc_node_put_host(NEW_NODE, params);
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node,
                                       const struct cudaHostNodeParams *params)
{
    JC_ENTER();
    return jc_node_put_host(OLD_NODE, params);
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                           const struct cudaHostNodeParams *params)
{
    JC_ENTER();
    return jc_node_put_host(EXECUTABLE_NODE, params);
}

cudaError_t cudaGraphAddChildGraphNode(JC_NEW_NODE, cudaGraph_t child)
{
    JC_ENTER();
    return jc_node_put_child(NEW_NODE, child);
}

cudaError_t cudaGraphAddEventRecordNode(JC_NEW_NODE, cudaEvent_t event)
{
    JC_ENTER();
    return jc_node_put_event(NEW_NODE, cudaGraphNodeTypeEventRecord, event);
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event)
{
    JC_ENTER();
    return get_event(node, cudaGraphNodeTypeEventRecord, event);
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event)
{
    JC_ENTER();
    return jc_node_put_event(OLD_NODE, cudaGraphNodeTypeEventRecord, event);
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaEvent_t event)
{
    JC_ENTER();
    return jc_node_put_event(EXECUTABLE_NODE, cudaGraphNodeTypeEventRecord, event);
}

cudaError_t cudaGraphAddEventWaitNode(JC_NEW_NODE, cudaEvent_t event)
{
    JC_ENTER();
    return jc_node_put_event(NEW_NODE, cudaGraphNodeTypeWaitEvent, event);
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event)
{
    JC_ENTER();
    return get_event(node, cudaGraphNodeTypeWaitEvent, event);
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event)
{
    JC_ENTER();
    return jc_node_put_event(OLD_NODE, cudaGraphNodeTypeWaitEvent, event);
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
                                               cudaEvent_t event)
{
    JC_ENTER();
    return jc_node_put_event(EXECUTABLE_NODE, cudaGraphNodeTypeWaitEvent, event);
}
