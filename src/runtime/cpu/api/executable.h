/* Executable graphs: private clones of a graph, which can be launched and updated. */
#ifndef JC_CPU_API_EXECUTABLE_H
#define JC_CPU_API_EXECUTABLE_H

#include "cpu/api/graph.h"

/* Finds the executable graph's own node for one of the graph that it was made from, or fails. */
cudaError_t jc_executable_node(cudaGraphExec_t exec, cudaGraphNode_t original,
                               cudaGraphNode_t *node);

/* Whether the graphs have the same nodes and edges; if not, `info` says how they differ. */
bool jc_executable_can_become(cudaGraph_t old, cudaGraph_t updated,
                              cudaGraphExecUpdateResultInfo *info);

/* Gives `old` the work of `updated`, which it can become. Disabled nodes stay so. */
void jc_executable_become(cudaGraph_t old, cudaGraph_t updated);

#endif
