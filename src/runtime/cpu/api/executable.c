/* Executable graphs: private clones of a graph, which can be launched and updated. */
#include "cpu/api/executable.h"

#include "cpu/api/conditional.h"
#include "cpu/api/graph_memory.h"
#include "cpu/api/handle.h"
#include "cpu/api/stream.h"

struct CUgraphExec_st {
    cudaGraph_t graph;
    unsigned long long flags;
    cudaGraph_t source; /* which may be gone */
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

static bool has_executable(cudaGraph_t graph)
{
    return jc_handle_is_valid(JC_HANDLE_EXECUTABLE, graph->executable) &&
           graph->executable->source == graph;
}

/* Before each check, the result is set to what its failure would mean. */
static cudaError_t instantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
                               cudaGraphInstantiateParams *params)
{
    JC_REQUIRE_GIVEN(exec);
    JC_TRY(jc_graph_check(graph));
    JC_REQUIRE_OR(cudaErrorNotSupported,
                  !graph->was_moved &&
                      !(graph->owner && jc_graph_outermost(graph)->condition_count),
                  "the graph belongs to a node; instantiate the outermost graph");
    JC_REQUIRE_OR(cudaErrorNotSupported, !graph->condition_count || !has_executable(graph),
                  "a graph with conditional nodes has one executable graph at a time; destroy or "
                  "update the earlier one");
    params->result_out = cudaGraphInstantiateInvalidStructure;
    params->errNode_out = jc_graph_find_cycle(graph);
    JC_REQUIRE(!params->errNode_out, "the graph's dependencies form a cycle");
    JC_TRY(jc_conditional_check_graph(graph, params));
    params->result_out = cudaGraphInstantiateSuccess;
    *exec = graph->executable = jc_handle_new(JC_HANDLE_EXECUTABLE, sizeof **exec);
    **exec = (struct CUgraphExec_st){jc_graph_clone(graph), params->flags, graph};
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph, unsigned long long flags)
{
    JC_ENTER();
    return instantiate(exec, graph, &(cudaGraphInstantiateParams){.flags = flags});
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *exec, cudaGraph_t graph,
                                          unsigned long long flags)
{
    JC_ENTER();
    return instantiate(exec, graph, &(cudaGraphInstantiateParams){.flags = flags});
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t *exec, cudaGraph_t graph,
                                           cudaGraphInstantiateParams *params)
{
    const unsigned long long known = cudaGraphInstantiateFlagAutoFreeOnLaunch |
                                     cudaGraphInstantiateFlagUpload |
                                     cudaGraphInstantiateFlagUseNodePriority;
    struct CUstream_st *stream;

    JC_ENTER();
    JC_REQUIRE_GIVEN(params);
    params->result_out = cudaGraphInstantiateError;
    params->errNode_out = NULL;
    JC_REQUIRE(!(params->flags & ~known), "%#llx is not a set of cudaGraphInstantiateFlags",
               params->flags);

    bool uploads = params->flags & cudaGraphInstantiateFlagUpload;
    if (uploads)
        JC_TRY(jc_stream_find(params->uploadStream, &stream));
    JC_TRY(instantiate(exec, graph, params));
    if (uploads)
        jc_graph_memory_upload((*exec)->graph);
    return cudaSuccess;
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t exec, unsigned long long *flags)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(flags);
    JC_TRY(check(exec));
    *flags = exec->flags & cudaGraphInstantiateFlagAutoFreeOnLaunch; /* a GPU forgets the others */
    return cudaSuccess;
}

cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream)
{
    JC_ENTER();
    JC_TRY(check(exec));
    JC_TRY(jc_stream_find(stream, &stream));
    jc_graph_memory_upload(exec->graph);
    return cudaSuccess;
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
    if (old->work.type == cudaGraphNodeTypeConditional &&
        (old->work.conditional.type != updated->work.conditional.type ||
         old->work.conditional.size != updated->work.conditional.size))
        return cudaGraphExecUpdateErrorNotSupported;
    for (size_t i = 0; i < jc_work_graph_count(&old->work); i++)
        if (!jc_executable_can_become(jc_work_graph(&old->work, i),
                                      jc_work_graph(&updated->work, i), &inner))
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

void jc_executable_become(cudaGraph_t old, cudaGraph_t updated)
{
    for (size_t i = 0; i < old->nodes.count; i++) {
        struct jc_work *work = &old->nodes.items[i]->work;
        const struct jc_work *model = &updated->nodes.items[i]->work;

        if (work->type == cudaGraphNodeTypeConditional)
            work->conditional.handle = model->conditional.handle;
        for (size_t k = 0; k < jc_work_graph_count(work); k++)
            jc_executable_become(jc_work_graph(work, k), jc_work_graph(model, k));
        if (!jc_work_graph_count(work))
            jc_graph_set_work(old->nodes.items[i], jc_work_clone(model));
    }
    jc_conditional_copy_handles(old, updated);
    jc_references_replace(&old->user_objects, &updated->user_objects);
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *info)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(info);
    *info = (cudaGraphExecUpdateResultInfo){.result = cudaGraphExecUpdateError};
    JC_TRY(check(exec));
    JC_TRY(jc_graph_check(graph));
    JC_REQUIRE(!graph->owner || !jc_graph_outermost(graph)->condition_count,
               "the graph is a part of another that has conditional nodes");
    JC_REQUIRE_OR(cudaErrorGraphExecUpdateFailure,
                  jc_executable_can_become(exec->graph, graph, info),
                  "the new graph has other nodes or edges than the old one");
    jc_executable_become(exec->graph, graph);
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
