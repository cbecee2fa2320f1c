/* A graph's nodes and edges, and the calls that make, read and change them. */
#include "cpu/api/graph.h"

#include "cpu/api/conditional.h"
#include "cpu/api/graph_memory.h"
#include "cpu/api/handle.h"
#include "cpu/executor/fault.h"
#include "cpu/util.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t position_in(const struct jc_nodes *nodes, cudaGraphNode_t node)
{
    size_t position = 0;

    while (position < nodes->count && nodes->items[position] != node)
        position++;
    return position;
}

static bool contains(const struct jc_nodes *nodes, cudaGraphNode_t node)
{
    return position_in(nodes, node) < nodes->count;
}

static void append(struct jc_nodes *nodes, cudaGraphNode_t node)
{
    nodes->items = jc_grow(nodes->items, nodes->count, sizeof(cudaGraphNode_t));
    nodes->items[nodes->count++] = node;
}

static void remove_from(struct jc_nodes *nodes, cudaGraphNode_t node)
{
    size_t position = position_in(nodes, node);

    if (position < nodes->count)
        memmove(&nodes->items[position], &nodes->items[position + 1],
                (--nodes->count - position) * sizeof(cudaGraphNode_t));
}

void jc_nodes_add(struct jc_nodes *nodes, const cudaGraphNode_t *more, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!contains(nodes, more[i]))
            append(nodes, more[i]);
}

void jc_nodes_release(struct jc_nodes *nodes)
{
    free(nodes->items);
    *nodes = (struct jc_nodes){0};
}

cudaGraph_t jc_graph_new(void)
{
    return jc_handle_new(JC_HANDLE_GRAPH, sizeof(struct CUgraph_st));
}

void jc_graph_set_work(cudaGraphNode_t node, struct jc_work own)
{
    jc_work_release(&node->work);
    node->work = own;
    for (size_t i = 0; i < jc_work_graph_count(&own); i++)
        jc_work_graph(&own, i)->owner = node;
}

cudaGraphNode_t jc_graph_add(cudaGraph_t graph, const struct jc_work *work,
                             const cudaGraphNode_t *dependencies, size_t count)
{
    cudaGraphNode_t node = jc_handle_new(JC_HANDLE_NODE, sizeof *node);

    node->graph = graph;
    node->index = graph->nodes.count;
    node->work.type = cudaGraphNodeTypeEmpty;
    jc_graph_set_work(node, jc_work_clone(work));
    jc_nodes_add(&node->dependencies, dependencies, count);
    append(&graph->nodes, node);
    return node;
}

cudaGraph_t jc_graph_clone(cudaGraph_t graph)
{
    cudaGraph_t clone = jc_graph_new();

    for (size_t i = 0; i < graph->nodes.count; i++) {
        cudaGraphNode_t original = graph->nodes.items[i],
                        node = jc_graph_add(clone, &original->work, NULL, 0);

        node->original = original;
        node->attributes = original->attributes;
        node->is_disabled = original->is_disabled;
    }
    for (size_t i = 0; i < clone->nodes.count; i++) {
        const struct jc_nodes *dependencies = &graph->nodes.items[i]->dependencies;

        for (size_t k = 0; k < dependencies->count; k++)
            append(&clone->nodes.items[i]->dependencies,
                   clone->nodes.items[dependencies->items[k]->index]);
    }
    jc_conditional_copy_handles(clone, graph);
    jc_references_replace(&clone->user_objects, &graph->user_objects);
    return clone;
}

static void free_node(cudaGraphNode_t node)
{
    jc_work_release(&node->work);
    jc_nodes_release(&node->dependencies);
    jc_handle_free(JC_HANDLE_NODE, node);
}

void jc_graph_free(cudaGraph_t graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++)
        free_node(graph->nodes.items[i]);
    jc_nodes_release(&graph->nodes);
    jc_references_release(&graph->user_objects);
    free(graph->conditions);
    jc_handle_free(JC_HANDLE_GRAPH, graph);
}

cudaGraph_t jc_graph_outermost(cudaGraph_t graph)
{
    while (graph->owner)
        graph = graph->owner->graph;
    return graph;
}

cudaGraphNode_t jc_graph_search(cudaGraph_t graph,
                                bool (*matches)(cudaGraphNode_t node, const void *wanted),
                                const void *wanted)
{
    cudaGraphNode_t found = NULL;

    for (size_t i = 0; !found && i < graph->nodes.count; i++) {
        cudaGraphNode_t node = graph->nodes.items[i];

        found = matches(node, wanted) ? node : NULL;
        for (size_t k = 0; !found && k < jc_work_graph_count(&node->work); k++)
            found = jc_graph_search(jc_work_graph(&node->work, k), matches, wanted);
    }
    return found;
}

static bool came_from(cudaGraphNode_t node, const void *original)
{
    return node->original == original;
}

cudaGraphNode_t jc_graph_find_clone(cudaGraph_t clone, cudaGraphNode_t original)
{
    return original ? jc_graph_search(clone, came_from, original) : NULL;
}

cudaError_t jc_graph_check(cudaGraph_t graph)
{
    JC_REQUIRE(jc_handle_is_valid(JC_HANDLE_GRAPH, graph),
               "the graph was never created, or has been destroyed");
    return cudaSuccess;
}

cudaError_t jc_graph_check_node(cudaGraphNode_t node)
{
    JC_REQUIRE(jc_handle_is_valid(JC_HANDLE_NODE, node),
               "the node was never added, or has been destroyed");
    return cudaSuccess;
}

cudaError_t jc_graph_check_nodes(cudaGraph_t graph, const cudaGraphNode_t *nodes, size_t count)
{
    JC_TRY(jc_graph_check(graph));
    JC_REQUIRE(nodes || count == 0, "the list of %zu nodes is a null pointer", count);
    for (size_t i = 0; i < count; i++) {
        JC_TRY(jc_graph_check_node(nodes[i]));
        JC_REQUIRE(nodes[i]->graph == graph, "a node belongs to another graph");
    }
    return cudaSuccess;
}

cudaError_t jc_graph_check_type(cudaGraphNode_t node, enum cudaGraphNodeType type)
{
    JC_TRY(jc_graph_check_node(node));
    JC_REQUIRE(node->work.type == type, "the node is of another type");
    return cudaSuccess;
}

cudaError_t jc_graph_check_copyable(cudaGraph_t graph)
{
    JC_TRY(jc_graph_check(graph));
    JC_REQUIRE_OR(cudaErrorNotSupported, !jc_graph_outermost(graph)->condition_count,
                  "a graph with conditional nodes or handles, or a part of one, can be neither "
                  "cloned nor made a child");
    return cudaSuccess;
}

static bool can_run(cudaGraphNode_t node, const bool *is_done)
{
    for (size_t i = 0; i < node->dependencies.count; i++)
        if (!is_done[node->dependencies.items[i]->index])
            return false;
    return !is_done[node->index];
}

static void run_node(cudaGraphNode_t node, struct jc_track track)
{
    enum cudaGraphNodeType type = node->work.type;

    if (jc_work_is_launch(&node->work))
        node->work.launch->graph = node->graph;
    if (type == cudaGraphNodeTypeConditional)
        jc_conditional_run(node, track);
    else if (type == cudaGraphNodeTypeMemAlloc || type == cudaGraphNodeTypeMemFree)
        jc_graph_memory_run(node);
    else
        jc_work_run(&node->work, track);
}

/* Returns a node that was not reached, or NULL. Nodes are mostly added in order, so one sweep is
 * usual. */
static cudaGraphNode_t sweep(cudaGraph_t graph, const struct jc_track *run_on)
{
    bool *is_done = jc_calloc(graph->nodes.count, sizeof *is_done);
    size_t done = 0, before;

    do {
        before = done;
        for (size_t i = 0; i < graph->nodes.count; i++) {
            cudaGraphNode_t node = graph->nodes.items[i];

            if (!can_run(node, is_done))
                continue;
            if (run_on && !node->is_disabled && jc_fault_code() == cudaSuccess)
                run_node(node, *run_on);
            is_done[i] = true;
            done++;
        }
    } while (done > before && done < graph->nodes.count);

    cudaGraphNode_t unreached = NULL;
    for (size_t i = 0; !unreached && i < graph->nodes.count; i++)
        unreached = is_done[i] ? NULL : graph->nodes.items[i];
    free(is_done);
    return unreached;
}

cudaGraphNode_t jc_graph_find_cycle(cudaGraph_t graph)
{
    cudaGraphNode_t found = sweep(graph, NULL);

    for (size_t i = 0; i < graph->nodes.count; i++) {
        const struct jc_work *work = &graph->nodes.items[i]->work;

        for (size_t k = 0; !found && k < jc_work_graph_count(work); k++)
            found = jc_graph_find_cycle(jc_work_graph(work, k));
    }
    return found;
}

void jc_graph_run(cudaGraph_t graph, struct jc_track track)
{
    jc_pending_follow(track, &graph->last_run);
    jc_conditional_reset_handles(graph);
    sweep(graph, &track);
    jc_pending_mark(track, &graph->last_run);
}

bool jc_graph_all_lead_to(cudaGraph_t graph, const struct jc_nodes *nodes,
                          const struct jc_nodes *ends)
{
    bool *is_reached = jc_calloc(graph->nodes.count, sizeof *is_reached), all = true;
    struct jc_nodes reached = {0};

    jc_nodes_add(&reached, ends->items, ends->count);
    for (size_t i = 0; i < reached.count; i++) {
        cudaGraphNode_t node = reached.items[i];

        for (size_t k = 0; !is_reached[node->index] && k < node->dependencies.count; k++)
            append(&reached, node->dependencies.items[k]);
        is_reached[node->index] = true;
    }
    for (size_t i = 0; i < nodes->count; i++)
        all &= is_reached[nodes->items[i]->index];
    jc_nodes_release(&reached);
    free(is_reached);
    return all;
}

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(graph);
    JC_REQUIRE(flags == 0, "the flags must be 0");
    *graph = jc_graph_new();
    return cudaSuccess;
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(clone);
    JC_TRY(jc_graph_check_copyable(graph));
    *clone = jc_graph_clone(graph);
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    JC_ENTER();
    JC_TRY(jc_graph_check(graph));
    JC_REQUIRE(!graph->owner, "the graph belongs to a node, and is destroyed with that");
    jc_graph_free(graph);
    return cudaSuccess;
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node)
{
    JC_ENTER();
    JC_TRY(jc_graph_check_node(node));

    struct jc_nodes *nodes = &node->graph->nodes;
    remove_from(nodes, node);
    for (size_t i = 0; i < nodes->count; i++) {
        nodes->items[i]->index = i;
        remove_from(&nodes->items[i]->dependencies, node);
    }
    free_node(node);
    return cudaSuccess;
}

/* With no array, `*count` gets the length. With one, it is filled, and the rest is NULL. */
static cudaError_t hand_out(const struct jc_nodes *list, cudaGraphNode_t *nodes,
                            cudaGraphEdgeData *edges, size_t *count)
{
    JC_REQUIRE_GIVEN(count);
    for (size_t i = 0; nodes && i < *count; i++) {
        nodes[i] = i < list->count ? list->items[i] : NULL;
        if (edges)
            edges[i] = (cudaGraphEdgeData){0};
    }
    if (!nodes || list->count < *count)
        *count = list->count;
    return cudaSuccess;
}

/* The nodes that depend on `node`; for NULL, those that depend on none. */
static cudaError_t hand_out_successors(cudaGraph_t graph, cudaGraphNode_t node,
                                       cudaGraphNode_t *nodes, cudaGraphEdgeData *edges,
                                       size_t *count)
{
    struct jc_nodes found = {0};

    for (size_t i = 0; i < graph->nodes.count; i++) {
        const struct jc_nodes *dependencies = &graph->nodes.items[i]->dependencies;

        if (node ? contains(dependencies, node) : dependencies->count == 0)
            append(&found, graph->nodes.items[i]);
    }

    cudaError_t status = hand_out(&found, nodes, edges, count);
    jc_nodes_release(&found);
    return status;
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count)
{
    JC_ENTER();
    JC_TRY(jc_graph_check(graph));
    return hand_out(&graph->nodes, nodes, NULL, count);
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count)
{
    JC_ENTER();
    JC_TRY(jc_graph_check(graph));
    return hand_out_successors(graph, NULL, nodes, NULL, count);
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                         cudaGraphEdgeData *edges, size_t *count)
{
    JC_ENTER();
    JC_TRY(jc_graph_check_node(node));
    return hand_out(&node->dependencies, nodes, edges, count);
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                           cudaGraphEdgeData *edges, size_t *count)
{
    JC_ENTER();
    JC_TRY(jc_graph_check_node(node));
    return hand_out_successors(node->graph, node, nodes, edges, count);
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                              cudaGraphEdgeData *edges, size_t *count)
{
    struct jc_nodes starts = {0}, ends = {0};

    JC_ENTER();
    JC_TRY(jc_graph_check(graph));
    JC_REQUIRE_GIVEN(count);
    JC_REQUIRE(!from == !to, "'from' and 'to' must both be given, or both be null");
    for (size_t i = 0; i < graph->nodes.count; i++) {
        cudaGraphNode_t node = graph->nodes.items[i];

        for (size_t k = 0; k < node->dependencies.count; k++) {
            append(&starts, node->dependencies.items[k]);
            append(&ends, node);
        }
    }
    hand_out(&starts, from, edges, &(size_t){*count});
    hand_out(&ends, to, NULL, count);
    jc_nodes_release(&starts);
    jc_nodes_release(&ends);
    return cudaSuccess;
}

/* Every edge waits for the whole of its node, which is at least what edge data could ask for. */
cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, const cudaGraphEdgeData *edges,
                                     size_t count)
{
    (void)edges;
    JC_ENTER();
    JC_TRY(jc_graph_check_nodes(graph, from, count));
    JC_TRY(jc_graph_check_nodes(graph, to, count));
    for (size_t i = 0; i < count; i++) {
        JC_REQUIRE(from[i] != to[i], "a node cannot depend on itself");
        JC_REQUIRE(!contains(&to[i]->dependencies, from[i]), "the graph already has this edge");
    }
    for (size_t i = 0; i < count; i++)
        jc_nodes_add(&to[i]->dependencies, &from[i], 1);
    return cudaSuccess;
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to, const cudaGraphEdgeData *edges,
                                        size_t count)
{
    (void)edges;
    JC_ENTER();
    JC_TRY(jc_graph_check_nodes(graph, from, count));
    JC_TRY(jc_graph_check_nodes(graph, to, count));
    for (size_t i = 0; i < count; i++)
        JC_REQUIRE(contains(&to[i]->dependencies, from[i]), "the graph has no such edge");
    for (size_t i = 0; i < count; i++)
        remove_from(&to[i]->dependencies, from[i]);
    return cudaSuccess;
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, enum cudaGraphNodeType *type)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(type);
    JC_TRY(jc_graph_check_node(node));
    *type = node->work.type;
    return cudaSuccess;
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *found, cudaGraphNode_t original,
                                     cudaGraph_t clone)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(found);
    JC_TRY(jc_graph_check(clone));
    *found = jc_graph_find_clone(clone, original);
    JC_REQUIRE(*found, "the graph has no clone of that node");
    return cudaSuccess;
}

static const char *label_of(const struct jc_work *work)
{
    static const char *const labels[] = {
        [cudaGraphNodeTypeKernel] = "library",          [cudaGraphNodeTypeMemcpy] = "memcpy",
        [cudaGraphNodeTypeMemset] = "memset",           [cudaGraphNodeTypeHost] = "host function",
        [cudaGraphNodeTypeGraph] = "child graph",       [cudaGraphNodeTypeEmpty] = "empty",
        [cudaGraphNodeTypeWaitEvent] = "wait",          [cudaGraphNodeTypeEventRecord] = "record",
        [cudaGraphNodeTypeMemAlloc] = "allocate",       [cudaGraphNodeTypeMemFree] = "free",
        [cudaGraphNodeTypeConditional] = "conditional",
    };

    return jc_work_is_launch(work) ? work->launch->code.name : labels[work->type];
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path, unsigned flags)
{
    (void)flags;
    JC_ENTER();
    JC_TRY(jc_graph_check(graph));
    JC_REQUIRE_GIVEN(path);

    FILE *file = fopen(path, "we");
    JC_REQUIRE_OR(cudaErrorOperatingSystem, file, "cannot write %s: %s", path, strerror(errno));
    fputs("digraph dot {\n", file);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        cudaGraphNode_t node = graph->nodes.items[i];

        fprintf(file, "node%zu [label=\"%s\"];\n", i, label_of(&node->work));
        for (size_t k = 0; k < node->dependencies.count; k++)
            fprintf(file, "node%zu -> node%zu;\n", node->dependencies.items[k]->index, i);
    }
    fputs("}\n", file);
    JC_REQUIRE_OR(cudaErrorOperatingSystem, fclose(file) == 0, "cannot write %s: %s", path,
                  strerror(errno));
    return cudaSuccess;
}
