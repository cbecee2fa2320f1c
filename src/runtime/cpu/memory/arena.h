/*
 * The address space that device, managed and pinned allocations come from. Each has mapped gaps
 * around it, where a stray store harms nothing, and a freed address is not soon used again.
 */
#ifndef JC_CPU_MEMORY_ARENA_H
#define JC_CPU_MEMORY_ARENA_H

#include "cpu/memory/allocation.h"

enum { JC_ARENA_GRANULE_BITS = 12 };

struct jc_arena {
    uintptr_t base;
    size_t size;
    struct jc_allocation **owners; /* for each granule */
};

extern struct jc_arena jc_arena;

static inline struct jc_allocation *jc_arena_find(uintptr_t address)
{
    size_t offset = address - jc_arena.base;

    return offset < jc_arena.size ? jc_arena.owners[offset >> JC_ARENA_GRANULE_BITS] : NULL;
}

/* Returns an open allocation, or NULL if there is no memory for it. */
struct jc_allocation *jc_arena_allocate(size_t size, enum cudaMemoryType type,
                                        enum jc_source source, const char *call);
void jc_arena_free(struct jc_allocation *allocation);
/* Opens a freed allocation of a graph again. */
void jc_arena_revive(struct jc_allocation *allocation);
void jc_arena_free_all(void);

/* Those that are open. The visitor must not allocate or free any. */
void jc_arena_each(void (*visit)(struct jc_allocation *allocation));

/* The bytes of device memory that are allocated. */
size_t jc_arena_device_bytes(void);

#endif
