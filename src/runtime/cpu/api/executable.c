/* Executable graphs: private clones of a graph, which can be launched and updated. */
#include "cpu/api/executable.h"

#include "cpu/api/handle.h"
#include "cpu/api/stream.h"

struct CUgraphExec_st {
    cudaGraph_t graph;
    unsigned long long flags;
};

static cudaError_t check(cudaGraphExec_t exec)
{
    JC_REQUIRE(jc_handle_is_valid(JC_HANDLE_EXECUTABLE, exec),
               "the executable graph was never instantiated, or has been destroyed");
    return cudaSuccess;
}

cudaError_t jc_executable_node(cudaGraphExec_t exec, cudaGraphNode_t original,
                               cudaGraphNode_t *node)
{
    JC_TRY(check(exec));
    *node = jc_graph_find_clone(exec->graph, original);
    JC_REQUIRE(*node, "the node was not in the graph when that was instantiated");
    return cudaSuccess;
}

static cudaError_t instantiate(cudaGraphExec_t *exec, cudaGraph_t graph, unsigned long long flags)
{
    JC_REQUIRE_GIVEN(exec);
    JC_TRY(jc_graph_check(graph));
    JC_REQUIRE(!jc_graph_has_cycle(graph), "the graph's dependencies form a cycle");
    *exec = jc_handle_new(JC_HANDLE_EXECUTABLE, sizeof **exec);
    **exec = (struct CUgraphExec_st){jc_graph_clone(graph), flags};
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph, unsigned long long flags)
{
    JC_ENTER();
    return instantiate(exec, graph, flags);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *exec, cudaGraph_t graph,
                                          unsigned long long flags)
{
    JC_ENTER();
    return instantiate(exec, graph, flags);
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t exec, unsigned long long *flags)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(flags);
    JC_TRY(check(exec));
    *flags = exec->flags;
    return cudaSuccess;
}

cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream)
{
    JC_ENTER();
    JC_TRY(check(exec));
    return jc_stream_find(stream, &stream);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream)
{
    JC_ENTER();
    JC_TRY(check(exec));
    return jc_stream_enqueue(stream,
                             &(struct jc_work){cudaGraphNodeTypeGraph, .graph = exec->graph});
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec)
{
    JC_ENTER();
    JC_TRY(check(exec));
    jc_graph_free(exec->graph);
    jc_handle_free(JC_HANDLE_EXECUTABLE, exec);
    return cudaSuccess;
}

static enum cudaGraphExecUpdateResult compare_nodes(cudaGraphNode_t old, cudaGraphNode_t updated)
{
    cudaGraphExecUpdateResultInfo inner;

    if (old->work.type != updated->work.type)
        return cudaGraphExecUpdateErrorNodeTypeChanged;
    if (old->dependencies.count != updated->dependencies.count)
        return cudaGraphExecUpdateErrorTopologyChanged;
    for (size_t i = 0; i < old->dependencies.count; i++)
        if (old->dependencies.items[i]->index != updated->dependencies.items[i]->index)
            return cudaGraphExecUpdateErrorTopologyChanged;
    if (old->work.type == cudaGraphNodeTypeGraph &&
        !jc_executable_can_become(old->work.graph, updated->work.graph, &inner))
        return inner.result;
    return cudaGraphExecUpdateSuccess;
}

bool jc_executable_can_become(cudaGraph_t old, cudaGraph_t updated,
                              cudaGraphExecUpdateResultInfo *info)
{
    *info = (cudaGraphExecUpdateResultInfo){.result = cudaGraphExecUpdateErrorTopologyChanged};
    if (old->nodes.count != updated->nodes.count)
        return false;
    for (size_t i = 0; i < old->nodes.count; i++) {
        info->result = compare_nodes(old->nodes.items[i], updated->nodes.items[i]);
        if (info->result != cudaGraphExecUpdateSuccess) {
            info->errorNode = updated->nodes.items[i];
            return false;
        }
    }
    info->result = cudaGraphExecUpdateSuccess;
    return true;
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *info)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(info);
    *info = (cudaGraphExecUpdateResultInfo){.result = cudaGraphExecUpdateError};
    JC_TRY(check(exec));
    JC_TRY(jc_graph_check(graph));
    JC_REQUIRE_OR(cudaErrorGraphExecUpdateFailure,
                  jc_executable_can_become(exec->graph, graph, info),
                  "the new graph has other nodes or edges than the old one");
    for (size_t i = 0; i < graph->nodes.count; i++) {
        struct jc_work *work = &exec->graph->nodes.items[i]->work;

        jc_work_release(work);
        *work = jc_work_clone(&graph->nodes.items[i]->work);
    }
    return cudaSuccess;
}

static cudaError_t find_switchable(cudaGraphExec_t exec, cudaGraphNode_t *node)
{
    JC_TRY(jc_executable_node(exec, *node, node));
    JC_REQUIRE((*node)->work.type <= cudaGraphNodeTypeMemset,
               "only kernel, memcpy and memset nodes can be disabled");
    return cudaSuccess;
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned enabled)
{
    JC_ENTER();
    JC_TRY(find_switchable(exec, &node));
    node->is_disabled = !enabled;
    return cudaSuccess;
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned *enabled)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(enabled);
    JC_TRY(find_switchable(exec, &node));
    *enabled = !node->is_disabled;
    return cudaSuccess;
}
