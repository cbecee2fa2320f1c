/* Where shared memory lies for a worker. The variables are thread-local, with gaps between them. */
#ifndef JC_CPU_CHECK_SHARED_H
#define JC_CPU_CHECK_SHARED_H

#include "cpu/executor/block.h"

#include <string.h>

/* Around the dynamic array: a gap, and then the most that any architecture allows and a gap. */
#define JC_DYNAMIC_FRONT_GAP 4096
#define JC_DYNAMIC_SPACE 249856

extern __thread char jc_dynamic_shared[];

/* Finds the calling thread's regions, for the launch that the block is set up for. */
void jc_shared_enter(struct jc_block *block);

/* The region that the address lies in or in a gap of; or NULL. */
const struct jc_region *jc_shared_region(const struct jc_block *block, const void *address);

/* Whether a range that starts in the region touches none of its gaps. */
static inline bool jc_shared_holds(const struct jc_region *region, const void *address, size_t size)
{
    size_t offset = (uintptr_t)address - region->base;

    return size <= region->size - offset && !memchr(region->uses + offset, JC_BYTE_GAP, size);
}

struct jc_shared_place {
    const struct jc_variable *variable; /* NULL for the dynamic array */
    uintptr_t start;
    size_t size;
    size_t distance; /* from the address; 0 if it lies inside */
};

/* The array that an access at the address was most likely meant for. */
struct jc_shared_place jc_shared_nearest(const struct jc_block *block, const void *address);

#endif
