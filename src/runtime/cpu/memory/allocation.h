/* The record of each piece of memory that a kernel may use, and finding it by address. */
#ifndef JC_CPU_MEMORY_ALLOCATION_H
#define JC_CPU_MEMORY_ALLOCATION_H

#include "common/stack.h"
#include "cpu/include/driver_types.h"
#include "cpu/module.h"

enum { JC_ORIGIN_DEPTH = 12 };

/* The innermost part of a stack. */
struct jc_origin {
    int depth;
    void *addresses[JC_ORIGIN_DEPTH];
};

enum jc_source {
    JC_FROM_ARENA,    /* cudaMalloc and its kin */
    JC_FROM_GRAPH,    /* the same, but it keeps its address when it is freed */
    JC_FROM_HEAP,     /* malloc in a kernel */
    JC_HEAP_ITSELF,   /* the arena's allocation that holds those */
    JC_FROM_VARIABLE, /* __device__, __constant__ or __managed__ */
    JC_FROM_HOST,     /* cudaHostRegister */
};

struct jc_advice {
    bool is_read_mostly;
    int preferred_location, prefetched_to;
    bool is_accessed_by_device, is_accessed_by_host;
};

struct jc_allocation {
    uintptr_t start;
    /* An aligned access of up to 16 bytes that starts in this part needs no further look. */
    uintptr_t plain_start;
    size_t plain_size;
    size_t unwatched; /* its size if the rest needs only a look for the filler, or else 0 */
    size_t size;
    bool is_freed;
    enum jc_source source;
    enum cudaMemoryType type;
    const char *call; /* that made it */
    struct jc_origin made, freed;

    const struct jc_variable *variable;
    void *initial_value; /* of a variable; NULL if it is taken to be zeros */
    unsigned host_flags;
    cudaMemPool_t pool;
    struct jc_advice advice;

    struct jc_unwritten *unwritten; /* NULL if all of it counts as written */
    struct jc_cell *cells;          /* under --check, one for each four bytes */
    bool is_contended;              /* threads have overwritten one another's stores */

    uintptr_t span_start, span_end; /* with the gaps around it */
    uintptr_t own_start, own_end;   /* no other data lies in between */
    struct jc_allocation *next;
};

/* Makes the record live, as made by `call` at the caller's place. */
void jc_allocation_open(struct jc_allocation *allocation, const char *call);
/* Has it follow the present checks, and its own state. */
void jc_allocation_watch(struct jc_allocation *allocation);

/* Marks it freed at the caller's place. The record stays, so that later uses can be explained. */
void jc_allocation_close(struct jc_allocation *allocation);

/* One that `has_own_pages` starts a page, and has a gap of one more. */
void jc_allocation_add_variable(const struct jc_variable *variable, bool has_own_pages);
struct jc_allocation *jc_allocation_add_host_range(void *start, size_t size);
/* Those that are live. */
void jc_allocation_each_outside_arena(void (*visit)(struct jc_allocation *allocation));

/* Forgets the host's ranges, and gives variables their initial values again. */
void jc_allocation_reset_outside_arena(void);

/* The allocation, live or freed, that the address lies in or in a gap of; or NULL. Takes no lock.
 */
struct jc_allocation *jc_allocation_near(const void *address);
/* The live allocation that the address lies in, or NULL. */
struct jc_allocation *jc_allocation_at(const void *address);
bool jc_allocation_overlaps_host_range(const void *start, size_t size);

static inline bool jc_allocation_holds(const struct jc_allocation *allocation, const void *address,
                                       size_t size)
{
    size_t offset = (uintptr_t)address - allocation->start;

    return offset < allocation->size && size <= allocation->size - offset;
}

/* The place of the runtime's caller. */
void jc_origin_capture(struct jc_origin *origin);
void jc_origin_from_stack(struct jc_origin *origin, const struct jc_stack *stack);
void jc_origin_to_stack(const struct jc_origin *origin, struct jc_stack *stack);

#endif
