/* Tells in a few instructions that an access to global memory needs no further look. */
#ifndef JC_CPU_CHECK_QUICK_H
#define JC_CPU_CHECK_QUICK_H

#include "cpu/check/scrutiny.h"
#include "cpu/check/unwritten.h"
#include "cpu/memory/arena.h"
#include "cpu/util.h"

/* NULL unless the access is to the arena, and may take the quick path. */
static inline const struct jc_allocation *jc_quick_allocation(uintptr_t address, bool is_write)
{
    size_t offset = address - jc_arena.base;

    return JC_LIKELY(offset < jc_quick_bytes[is_write])
               ? jc_arena.owners[offset >> JC_ARENA_GRANULE_BITS]
               : NULL;
}

/* Whether the range lies within it, and no word that the range starts or steps on is the filler. */
static inline bool jc_quick_is_written(const struct jc_allocation *allocation, uintptr_t address,
                                       size_t size)
{
    if (address < allocation->start || address - allocation->start + size > allocation->unwatched)
        return false;
    for (size_t offset = 0; offset < size; offset += 4)
        if (jc_word_at(address + offset) == JC_FILLER)
            return false;
    return true;
}

/* For a range of any size and alignment. */
static inline bool jc_quick_passes(const void *start, size_t size, bool is_write)
{
    uintptr_t address = (uintptr_t)start;
    const struct jc_allocation *allocation = jc_quick_allocation(address, is_write);

    return allocation && size && size <= allocation->size &&
           jc_quick_is_written(allocation, address, size) &&
           jc_word_at(address + size - 1) != JC_FILLER;
}

#endif
