/* Conditional nodes, and the handles through which kernels steer them. */
#ifndef JC_CPU_API_CONDITIONAL_H
#define JC_CPU_API_CONDITIONAL_H

#include "cpu/api/graph.h"

/* Optional: ends a loop by returning true. Its body may hold no code that could be interrupted. */
extern bool (*jc_conditional_must_stop)(void);

/* Fails the call unless such a node can be added to the graph. */
cudaError_t jc_conditional_check_new(cudaGraph_t graph,
                                     const struct cudaConditionalNodeParams *params);

/* Fails the call unless the graph's handles and bodies can be instantiated, and says why there. */
cudaError_t jc_conditional_check_graph(cudaGraph_t graph, cudaGraphInstantiateParams *outcome);

void jc_conditional_copy_handles(cudaGraph_t to, cudaGraph_t from);
/* At the start of a launch. */
void jc_conditional_reset_handles(cudaGraph_t graph);

void jc_conditional_run(cudaGraphNode_t node, struct jc_track track);

#endif
