/* A graph's nodes and edges. What a node does is api/work.h's business. */
#ifndef JC_CPU_API_GRAPH_H
#define JC_CPU_API_GRAPH_H

#include "cpu/api/attributes.h"
#include "cpu/api/user_object.h"
#include "cpu/api/work.h"
#include "cpu/check/pending.h"

/* A set, in order of addition. A zeroed one is empty. */
struct jc_nodes {
    cudaGraphNode_t *items;
    size_t count;
};

struct CUgraphNode_st {
    cudaGraph_t graph;
    size_t index; /* in the graph's nodes */
    struct jc_work work;
    struct jc_attributes attributes; /* of a kernel */
    struct jc_nodes dependencies;
    cudaGraphNode_t original; /* that it was cloned from, which may be gone; or NULL */
    bool is_disabled;
};

/* What a conditional handle stands for. */
struct jc_condition {
    _Atomic unsigned value;
    unsigned initial;
    bool is_reset_by_launch;
};

struct CUgraph_st {
    struct jc_nodes nodes;
    cudaGraphNode_t owner; /* whose child graph or body it is, or NULL */
    bool was_moved;        /* into its owner, and not cloned */
    /* Only an outermost graph has these. As on a GPU, their handles count from 1. */
    struct jc_condition *conditions;
    size_t condition_count;
    cudaGraphExec_t executable; /* the latest, which may be gone */
    struct jc_references user_objects;
    struct jc_mark last_run; /* its runs wait for one another, in whichever stream */
};

void jc_nodes_add(struct jc_nodes *nodes, const cudaGraphNode_t *more, size_t count);
void jc_nodes_release(struct jc_nodes *nodes);

cudaGraph_t jc_graph_new(void);
cudaGraph_t jc_graph_clone(cudaGraph_t graph);
void jc_graph_free(cudaGraph_t graph);

/* The node keeps a clone of the work. */
cudaGraphNode_t jc_graph_add(cudaGraph_t graph, const struct jc_work *work,
                             const cudaGraphNode_t *dependencies, size_t count);

/* Replaces the node's work by `own`, a clone, which it takes over. */
void jc_graph_set_work(cudaGraphNode_t node, struct jc_work own);

cudaGraph_t jc_graph_outermost(cudaGraph_t graph);

/* The first node that matches, in the graph or in those inside its nodes; or NULL. */
cudaGraphNode_t jc_graph_search(cudaGraph_t graph,
                                bool (*matches)(cudaGraphNode_t node, const void *wanted),
                                const void *wanted);

/* NULL if the clone has no node that came from `original`. */
cudaGraphNode_t jc_graph_find_clone(cudaGraph_t clone, cudaGraphNode_t original);

/* Each fails the call unless the graph exists, and the nodes exist and are its own. */
cudaError_t jc_graph_check(cudaGraph_t graph);
cudaError_t jc_graph_check_node(cudaGraphNode_t node);
cudaError_t jc_graph_check_nodes(cudaGraph_t graph, const cudaGraphNode_t *nodes, size_t count);
cudaError_t jc_graph_check_type(cudaGraphNode_t node, enum cudaGraphNodeType type);
/* Fails the call unless the graph exists, and can be cloned or become a child. */
cudaError_t jc_graph_check_copyable(cudaGraph_t graph);

/* A node that can never run since it waits for a cycle, or NULL. */
cudaGraphNode_t jc_graph_find_cycle(cudaGraph_t graph);
/* Whether each of `nodes` is one of `ends`, or comes before one. */
bool jc_graph_all_lead_to(cudaGraph_t graph, const struct jc_nodes *nodes,
                          const struct jc_nodes *ends);

/* Runs each node after those that it depends on, and otherwise in order of addition. */
void jc_graph_run(cudaGraph_t graph, struct jc_track track);

#endif
