/* One piece of work that a stream does at once, or that a graph keeps for later. */
#ifndef JC_CPU_API_WORK_H
#define JC_CPU_API_WORK_H

#include "cpu/api/call.h"
#include "cpu/check/timeline.h"
#include "cpu/memory/allocation.h"

/* Rows of bytes, in slices. */
struct jc_box {
    char *start;
    size_t pitch, slice_pitch;
};

struct jc_copy {
    struct jc_box to, from;
    struct cudaExtent extent; /* its width is in bytes */
    size_t overrun;           /* bytes at the end that lie beyond a host buffer, and are left out */
    struct cudaMemcpy3DParms asked; /* what a graph's node says that it does */
};

struct jc_fill {
    struct jc_box to;
    struct cudaExtent extent; /* its width is in bytes */
    unsigned value, element_size;
};

struct jc_library_work {
    void (*function)(void *);
    const void *data;
    size_t size;
    const char *call; /* that asked for it; a literal */
};

/* What it points to is borrowed, unless it came from jc_work_clone(). */
struct jc_work {
    enum cudaGraphNodeType type;
    bool is_library_work; /* which passes for a kernel */
    union {
        struct jc_launch *launch;
        struct jc_library_work library;
        struct jc_copy copy;
        struct jc_fill fill;
        struct cudaHostNodeParams host;
        cudaGraph_t graph;
        struct cudaConditionalNodeParams conditional;
        cudaEvent_t event;
        struct jc_allocation *allocation;
    };
};

struct jc_work jc_work_clone(const struct jc_work *work);
void jc_work_release(struct jc_work *clone);

/* Whether it is a kernel of the program's, and so has a `launch`. */
bool jc_work_is_launch(const struct jc_work *work);
bool jc_work_is_cooperative(const struct jc_work *work);

/* The number of graphs inside it: a child graph, or a conditional node's bodies. */
size_t jc_work_graph_count(const struct jc_work *work);
cudaGraph_t jc_work_graph(const struct jc_work *work, size_t index);

/*
 * Does nothing once a kernel has faulted. A kernel's own launches run before this returns. Memory
 * nodes and conditional ones depend on their graph, which runs them itself.
 */
void jc_work_run(const struct jc_work *work, struct jc_track track);

/* In a kernel: keeps a clone of the work for when the grid has ended. */
void jc_work_defer(const struct jc_work *work, bool is_tail);

/* The bytes from a box's start to the end of its last row. SIZE_MAX if that overflows. */
size_t jc_box_span(struct jc_box box, struct cudaExtent extent);

#endif
