/* The record of each piece of memory that a kernel may use, and finding it by address. */
#include "cpu/memory/allocation.h"

#include "common/debug.h"
#include "cpu/check/shadow.h"
#include "cpu/check/unwritten.h"
#include "cpu/executor/block.h"
#include "cpu/memory/arena.h"
#include "cpu/memory/heap.h"
#include "cpu/profile/sampling.h"
#include "cpu/util.h"

#include <pthread.h>
#include <string.h>

enum {
    VARIABLE_GAP = 1024, /* the build leaves this much on each side */
    OWN_PAGE_GAP = 4096,
    WIDEST_ACCESS = 16,
    LARGEST_SAVED_VALUE = 1 << 20,
};

/* Variables and registered host memory. Records are only ever added, at the front. */
static struct jc_allocation *_Atomic outside_arena;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Of a long stack both ends are kept: a Thrust vector is made some 15 calls from cudaMalloc. */
static void keep_ends(struct jc_origin *origin, void *const *addresses, int depth)
{
    enum { INNER = 4 };
    int dropped = depth > JC_ORIGIN_DEPTH ? depth - JC_ORIGIN_DEPTH : 0;

    origin->depth = depth - dropped;
    for (int i = 0; i < origin->depth; i++)
        origin->addresses[i] = addresses[i < INNER ? i : i + dropped];
}

__attribute__((noinline)) void jc_origin_capture(struct jc_origin *origin)
{
    struct jc_stack stack;

    jc_capture_stack(&stack);
    /* The first two frames are certain to be the runtime's. */
    keep_ends(origin, stack.addresses + 2, stack.depth > 2 ? stack.depth - 2 : 0);
}

void jc_origin_from_stack(struct jc_origin *origin, const struct jc_stack *stack)
{
    keep_ends(origin, stack->addresses, stack->depth);
}

void jc_origin_to_stack(const struct jc_origin *origin, struct jc_stack *stack)
{
    stack->depth = origin->depth;
    memcpy(stack->addresses, origin->addresses, sizeof origin->addresses);
}

void jc_allocation_watch(struct jc_allocation *allocation)
{
    const struct jc_unwritten *unwritten = allocation->unwritten;
    bool has_filler = unwritten && !unwritten->is_all_written;
    bool is_watched = jc_program.checks == JC_CHECKS_ALL || allocation->source == JC_HEAP_ITSELF ||
                      allocation->is_contended || jc_sampling_is_on();
    size_t first = has_filler ? unwritten->head : 0;
    size_t end = has_filler ? unwritten->tail : allocation->size;

    /* Kernels may be reading these, and must never see a part that reaches too far. */
    __atomic_store_n(&allocation->plain_size, 0, __ATOMIC_SEQ_CST);
    __atomic_store_n(&allocation->plain_start, allocation->start + first, __ATOMIC_SEQ_CST);
    if (!is_watched && end > first + WIDEST_ACCESS)
        allocation->plain_size = end - first - WIDEST_ACCESS;
    allocation->unwatched = is_watched ? 0 : allocation->size;
    if (jc_program.checks != JC_CHECKS_ALL)
        jc_shadow_detach(allocation);
}

void jc_allocation_open(struct jc_allocation *allocation, const char *call)
{
    allocation->call = call;
    allocation->is_freed = allocation->is_contended = false;
    allocation->advice = (struct jc_advice){.preferred_location = cudaInvalidDeviceId,
                                            .prefetched_to = cudaInvalidDeviceId};
    jc_origin_capture(&allocation->made);
    jc_unwritten_attach(allocation);
    jc_debug_add_allocation(allocation->start, allocation->size,
                            allocation->type == cudaMemoryTypeDevice);
    jc_allocation_watch(allocation);
}

void jc_allocation_close(struct jc_allocation *allocation)
{
    allocation->is_freed = true;
    allocation->unwatched = allocation->plain_size = 0;
    jc_origin_capture(&allocation->freed);
    jc_debug_remove_allocation(allocation->start);
    jc_unwritten_detach(allocation);
    jc_shadow_detach(allocation);
}

static struct jc_allocation *add_outside_arena(struct jc_allocation record, size_t gap,
                                               const char *call)
{
    pthread_mutex_lock(&lock);
    struct jc_allocation *allocation = outside_arena;
    while (allocation && !allocation->is_freed)
        allocation = allocation->next;

    bool is_new = !allocation;
    record.next = is_new ? outside_arena : allocation->next;
    record.span_start = record.start - gap;
    record.span_end = record.start + record.size + gap;
    record.span_end = record.own_end > record.span_end ? record.own_end : record.span_end;
    allocation = is_new ? jc_calloc(1, sizeof record) : allocation;
    *allocation = record;
    jc_allocation_open(allocation, call);
    if (is_new)
        outside_arena = allocation;
    pthread_mutex_unlock(&lock);
    return allocation;
}

void jc_allocation_add_variable(const struct jc_variable *variable, bool has_own_pages)
{
    static const char *const qualifiers[] = {"__device__", "__constant__", "__managed__"};
    struct jc_allocation record = {
        .start = variable->address,
        .size = variable->size,
        .source = JC_FROM_VARIABLE,
        .type =
            variable->kind == JC_VARIABLE_MANAGED ? cudaMemoryTypeManaged : cudaMemoryTypeDevice,
        .variable = variable,
        .own_start = variable->address,
        .own_end = variable->address + (has_own_pages ? variable->size + OWN_PAGE_GAP : 0),
    };

    if (variable->size <= LARGEST_SAVED_VALUE)
        record.initial_value = jc_duplicate((const void *)variable->address, variable->size);
    add_outside_arena(record, VARIABLE_GAP, qualifiers[variable->kind]);
    /* One with no copy on the host is a function's own, whose name means nothing elsewhere. */
    if (variable->host)
        jc_debug_add_variable(variable->name, variable->address, variable->size);
}

struct jc_allocation *jc_allocation_add_host_range(void *start, size_t size)
{
    struct jc_allocation record = {(uintptr_t)start,
                                   .size = size,
                                   .source = JC_FROM_HOST,
                                   .type = cudaMemoryTypeHost,
                                   .own_start = (uintptr_t)start,
                                   .own_end = (uintptr_t)start + size};

    return add_outside_arena(record, 0, "cudaHostRegister");
}

static void restore_variable(const struct jc_allocation *allocation)
{
    void *start = (void *)allocation->start;

    /* A constant lies in memory that cannot be written, but then it has not changed either. */
    if (allocation->initial_value &&
        memcmp(start, allocation->initial_value, allocation->size) != 0)
        memcpy(start, allocation->initial_value, allocation->size);
    else if (!allocation->initial_value && !jc_is_read_only(start))
        memset(start, 0, allocation->size);
}

void jc_allocation_reset_outside_arena(void)
{
    for (struct jc_allocation *allocation = outside_arena; allocation;
         allocation = allocation->next) {
        if (allocation->source == JC_FROM_VARIABLE)
            restore_variable(allocation);
        else if (!allocation->is_freed)
            jc_allocation_close(allocation);
    }
}

void jc_allocation_each_outside_arena(void (*visit)(struct jc_allocation *allocation))
{
    for (struct jc_allocation *each = outside_arena; each; each = each->next)
        if (!each->is_freed)
            visit(each);
}

struct jc_allocation *jc_allocation_near(const void *address)
{
    struct jc_allocation *allocation = jc_arena_find((uintptr_t)address);

    if (allocation)
        return allocation->source == JC_HEAP_ITSELF ? jc_heap_find((uintptr_t)address) : allocation;
    for (allocation = outside_arena; allocation; allocation = allocation->next)
        if (!allocation->is_freed && (uintptr_t)address >= allocation->span_start &&
            (uintptr_t)address < allocation->span_end)
            return allocation;
    return NULL;
}

struct jc_allocation *jc_allocation_at(const void *address)
{
    struct jc_allocation *allocation = jc_allocation_near(address);

    return allocation && !allocation->is_freed && jc_allocation_holds(allocation, address, 1)
               ? allocation
               : NULL;
}

bool jc_allocation_overlaps_host_range(const void *start, size_t size)
{
    for (const struct jc_allocation *other = outside_arena; other; other = other->next)
        if (other->source == JC_FROM_HOST && !other->is_freed &&
            (uintptr_t)start < other->span_end && other->start < (uintptr_t)start + size)
            return true;
    return false;
}

enum cudaMemoryType jc_memory_type(const void *pointer, size_t *room)
{
    const struct jc_allocation *allocation = jc_allocation_at(pointer);

    if (room)
        *room = allocation ? allocation->start + allocation->size - (uintptr_t)pointer : 0;
    return allocation ? allocation->type : cudaMemoryTypeUnregistered;
}
