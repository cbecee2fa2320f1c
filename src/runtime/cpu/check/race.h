/*
 * Finds two accesses to one byte, at least one of them a write, that nothing puts in order.
 *
 * Barriers order a block and warp functions order the lanes that meet. A fence, an exchange or a
 * volatile write releases what the warp has done so far, to any warp that later makes an atomic or
 * volatile read. That errs towards silence. A write of the value already there is no race.
 */
#ifndef JC_CPU_CHECK_RACE_H
#define JC_CPU_CHECK_RACE_H

#include "cpu/kernel/block.h"
#include "cpu/support.h"

void jc_race_begin_grid(uint64_t block_count);
void jc_race_begin_block(struct jc_block *block);

void jc_race_order_block(struct jc_block *block);
void jc_race_order_warps(struct jc_block *block, unsigned first, unsigned end);
void jc_race_order_lanes(struct jc_block *block, unsigned warp, unsigned lanes);
void jc_race_release(struct jc_block *block);
void jc_race_acquire(struct jc_block *block);
void jc_race_fence(struct jc_block *block);

struct jc_access {
    const void *address;
    size_t size;
    bool is_write;
    enum jc_manner manner;
    const void *site;
};

/* Call before the access is made. `cell` is that of its first word. */
void jc_race_check(struct jc_block *block, struct jc_cell *cell, const struct jc_access *access,
                   bool is_shared);

/* Decides about the suspect write. Call once it has been made, before another thread runs. */
void jc_race_settle(struct jc_block *block);

/* The common case of a plain read of a whole word of shared memory. False if it is another. */
static inline bool jc_race_read_quickly(struct jc_block *block, struct jc_cell *cell,
                                        const void *site)
{
    uint64_t barrier = block->checks.barrier_stamp;

    if (JC_UNLIKELY(cell->write.stamp >= barrier))
        return false;
    if (cell->read.stamp < barrier)
        cell->read = (struct jc_visit){block->checks.stamp, (uintptr_t)site, block->thread->number,
                                       0xf, JC_MANNER_PLAIN};
    return cell->read.stamp == block->checks.stamp;
}

#endif
