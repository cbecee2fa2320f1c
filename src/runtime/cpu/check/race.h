/*
 * Finds two accesses to one byte, at least one of them a write, that nothing puts in order.
 *
 * Barriers order a block and warp functions order the lanes that meet. A fence, an exchange or a
 * volatile write releases what the warp has done so far, to any warp that later makes an atomic or
 * volatile read. That errs towards silence. A write of the value already there is no race.
 */
#ifndef JC_CPU_CHECK_RACE_H
#define JC_CPU_CHECK_RACE_H

#include "cpu/executor/block.h"
#include "cpu/util.h"

void jc_race_begin_grid(uint64_t block_count);
void jc_race_begin_block(struct jc_block *block);

/* Counts those of the running grid too. */
uint64_t jc_race_blocks_so_far(void);
/* The number, in the running grid, of the block that made the visit. */
uint64_t jc_race_block_of(const struct jc_visit *visit);
/* Whether the clocks have stopped, so that races can no longer be told. */
bool jc_race_has_run_out(const struct jc_block *block);

void jc_race_order_block(struct jc_block *block);
void jc_race_order_warps(struct jc_block *block, unsigned first, unsigned end);
void jc_race_order_lanes(struct jc_block *block, unsigned warp, unsigned lanes);
void jc_race_release(struct jc_block *block);
void jc_race_acquire(struct jc_block *block);
void jc_race_fence(struct jc_block *block, bool acquires);

struct jc_access {
    const void *address;
    size_t size;
    bool is_write;
    enum jc_manner manner;
    const void *site;
    bool is_update;                   /* a write of what the thread has just read */
    bool is_in_place;                 /* a write to the allocation that it has just read from */
    struct jc_allocation *allocation; /* NULL in shared memory */
};

/* Call before the access is made. In shared memory, `cells` is that of its first word. */
void jc_race_check(struct jc_block *block, struct jc_cell *cells, const struct jc_access *request);

/* Makes the last write to a word of shared memory one that nothing comes after, until forgotten. */
static inline void jc_race_keep_pending(struct jc_cell *cell)
{
    cell->write.stamp |= UINT32_MAX;
}

static inline bool jc_race_is_pending(const struct jc_block *block, const struct jc_visit *visit)
{
    return visit->stamp == (block->checks.stamp | UINT32_MAX);
}

/* Whether a further read of this word of shared memory would change nothing. */
static inline bool jc_race_was_just_read(const struct jc_block *block, const struct jc_cell *cell)
{
    return JC_LIKELY(cell->read.stamp == block->checks.stamp) &&
           JC_LIKELY(cell->write.stamp < block->checks.barrier_stamp);
}

/* Records a plain access to a whole word of shared memory, unless that needs a closer look. */
static inline bool jc_race_pass_quickly(struct jc_block *block, struct jc_cell *cell, bool is_write,
                                        const void *site)
{
    const struct jc_block_checks *checks = &block->checks;
    unsigned me = block->thread->number;

    if ((cell->write.stamp >= checks->barrier_stamp &&
         (cell->write.thread != me || jc_race_is_pending(block, &cell->write))) ||
        (cell->read.stamp >= checks->barrier_stamp && cell->read.thread != me))
        return false;
    if (!is_write && cell->write.stamp < checks->unwritten_before)
        return false;
    if (is_write &&
        (checks->suspect.address || checks->just_fenced || jc_block_held_taint(block)->use))
        return false;
    *(is_write ? &cell->write : &cell->read) =
        (struct jc_visit){checks->stamp, (uintptr_t)site, me, 0xf, JC_MANNER_PLAIN};
    return true;
}

#endif
