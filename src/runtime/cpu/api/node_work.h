/* Checks the parameters of each kind of node, and puts their work into a graph. */
#ifndef JC_CPU_API_NODE_WORK_H
#define JC_CPU_API_NODE_WORK_H

#include "cpu/api/graph.h"

/* Where some work goes: into a new node of `graph`, or into `node`. */
struct jc_node_target {
    bool is_new;
    cudaGraphNode_t *added;
    cudaGraph_t graph;
    const cudaGraphNode_t *dependencies;
    size_t count;

    bool is_in_executable;
    cudaGraphExec_t exec;
    cudaGraphNode_t node;
};

/* Each may fail the call. */
cudaError_t jc_node_put(struct jc_node_target target, const struct jc_work *work);
cudaError_t jc_node_put_kernel(struct jc_node_target target,
                               const struct cudaKernelNodeParams *params);
cudaError_t jc_node_put_copy(struct jc_node_target target, const struct cudaMemcpy3DParms *params);
cudaError_t jc_node_put_linear_copy(struct jc_node_target target, void *dst, const void *src,
                                    size_t bytes, enum cudaMemcpyKind kind);
cudaError_t jc_node_put_fill(struct jc_node_target target, const struct cudaMemsetParams *params);
cudaError_t jc_node_put_host(struct jc_node_target target, const struct cudaHostNodeParams *params);
cudaError_t jc_node_put_child(struct jc_node_target target, cudaGraph_t child);
cudaError_t jc_node_put_event(struct jc_node_target target, enum cudaGraphNodeType type,
                              cudaEvent_t event);
cudaError_t jc_node_put_allocation(struct jc_node_target target,
                                   struct cudaMemAllocNodeParams *params);
cudaError_t jc_node_put_free(struct jc_node_target target, void *pointer);
cudaError_t jc_node_put_any(struct jc_node_target target, struct cudaGraphNodeParams *params);

#endif
