/* Memory nodes, and the count of the memory that a GPU would set aside for them. */
#ifndef JC_CPU_API_GRAPH_MEMORY_H
#define JC_CPU_API_GRAPH_MEMORY_H

#include "cpu/api/graph.h"

/* For a node that allocates or frees. */
void jc_graph_memory_run(cudaGraphNode_t node);

/* Sets aside what a launch of the graph would need. */
void jc_graph_memory_upload(cudaGraph_t graph);

void jc_graph_memory_reset(void);

#endif
