/*
 * As on a GPU, each graph takes whole chunks when it is launched. Once their allocations are freed
 * they serve other graphs, and they count as both used and reserved until they are trimmed.
 */
#include "cpu/api/graph_memory.h"

#include "cpu/memory/arena.h"
#include "cpu/util.h"

#include <pthread.h>
#include <stdlib.h>

enum { CHUNK = 32 << 20 };

/* An allocation that a launch has made. Its record lasts, and says whether it has been freed. */
struct loan {
    const struct jc_allocation *allocation;
    const void *graph;
    struct loan *next; /* those of one launch are neighbours */
};

static struct loan *loans;
static uint64_t reserved, most_used, most_reserved;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Also drops the loan of `renewed`, which may be NULL. */
static void drop_freed(const struct jc_allocation *renewed)
{
    for (struct loan **link = &loans, *loan; (loan = *link);) {
        if (loan->allocation->is_freed || loan->allocation == renewed) {
            *link = loan->next;
            free(loan);
        } else {
            link = &loan->next;
        }
    }
}

static uint64_t lent_bytes(void)
{
    uint64_t bytes = 0;

    drop_freed(NULL);
    for (const struct loan *loan = loans; loan; loan = loan->next) {
        bytes += loan->allocation->size;
        if (!loan->next || loan->next->graph != loan->graph)
            bytes = jc_round_up(bytes, CHUNK);
    }
    return bytes;
}

static void raise_to(uint64_t *figure, uint64_t least)
{
    if (*figure < least)
        *figure = least;
}

static void reserve(uint64_t more)
{
    raise_to(&reserved, lent_bytes() + jc_round_up(more, CHUNK));
    raise_to(&most_used, reserved);
    raise_to(&most_reserved, reserved);
}

void jc_graph_memory_run(cudaGraphNode_t node)
{
    struct jc_allocation *allocation = node->work.allocation;

    if (node->work.type == cudaGraphNodeTypeMemFree) {
        if (!allocation->is_freed)
            jc_arena_free(allocation);
        return;
    }
    if (allocation->is_freed)
        jc_arena_revive(allocation);
    pthread_mutex_lock(&lock);
    drop_freed(allocation);
    loans = jc_duplicate(&(struct loan){allocation, jc_graph_outermost(node->graph), loans},
                         sizeof *loans);
    reserve(0);
    pthread_mutex_unlock(&lock);
}

void jc_graph_memory_upload(cudaGraph_t graph)
{
    int64_t held = 0, most = 0;

    for (size_t i = 0; i < graph->nodes.count; i++) {
        const struct jc_work *work = &graph->nodes.items[i]->work;

        if (work->type == cudaGraphNodeTypeMemAlloc)
            held += (int64_t)work->allocation->size;
        else if (work->type == cudaGraphNodeTypeMemFree)
            held -= (int64_t)work->allocation->size;
        most = held > most ? held : most;
    }
    pthread_mutex_lock(&lock);
    reserve((uint64_t)most);
    pthread_mutex_unlock(&lock);
}

void jc_graph_memory_reset(void)
{
    pthread_mutex_lock(&lock);
    reserved = most_used = most_reserved = 0;
    pthread_mutex_unlock(&lock);
}

cudaError_t cudaDeviceGraphMemTrim(int device)
{
    JC_ENTER();
    JC_REQUIRE_DEVICE(device);
    pthread_mutex_lock(&lock);
    reserved = lent_bytes();
    pthread_mutex_unlock(&lock);
    return cudaSuccess;
}

static cudaError_t find_figure(int device, enum cudaGraphMemAttributeType attribute,
                               const void *value, uint64_t **figure)
{
    static uint64_t *const figures[] = {
        [cudaGraphMemAttrUsedMemCurrent] = &reserved,
        [cudaGraphMemAttrUsedMemHigh] = &most_used,
        [cudaGraphMemAttrReservedMemCurrent] = &reserved,
        [cudaGraphMemAttrReservedMemHigh] = &most_reserved,
    };

    JC_REQUIRE_DEVICE(device);
    JC_REQUIRE_GIVEN(value);
    JC_REQUIRE((unsigned)attribute <= cudaGraphMemAttrReservedMemHigh,
               "%d is not a cudaGraphMemAttributeType", attribute);
    *figure = figures[attribute];
    return cudaSuccess;
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, enum cudaGraphMemAttributeType attribute,
                                           void *value)
{
    uint64_t *figure;

    JC_ENTER();
    JC_TRY(find_figure(device, attribute, value, &figure));
    *(uint64_t *)value = *figure;
    return cudaSuccess;
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, enum cudaGraphMemAttributeType attribute,
                                           void *value)
{
    uint64_t *figure;

    JC_ENTER();
    JC_TRY(find_figure(device, attribute, value, &figure));
    JC_REQUIRE(figure != &reserved && *(const uint64_t *)value == 0,
               "only a high-water mark can be set, and only to 0");
    pthread_mutex_lock(&lock);
    *figure = reserved;
    pthread_mutex_unlock(&lock);
    return cudaSuccess;
}
