/*
 * Chooses what a default run looks at closely. Bounds are checked everywhere; races in global
 * memory, unwritten shared memory and footprints only in a sample. Under --check that is all.
 */
#ifndef JC_CPU_CHECK_SCRUTINY_H
#define JC_CPU_CHECK_SCRUTINY_H

#include "cpu/executor/block.h"
#include "cpu/memory/allocation.h"

/* How much of the arena this thread may read, and write, on the quick path: all or nothing. */
extern __thread size_t jc_quick_bytes[2];

/* Counts one more time at a place. Picks the first `always` times, and then ever fewer. */
bool jc_scrutiny_picks(uint64_t place, unsigned always);
/* For a process that outlasts its cell: every place is new again. */
void jc_scrutiny_forget_places(void);

/* Returns about what part of its blocks is in the sample. */
double jc_scrutiny_begin_grid(const struct jc_launch *launch);
void jc_scrutiny_begin_block(struct jc_block *block);
void jc_scrutiny_end_blocks(void);

/* Takes the quick path from this thread's reads, or its writes, for the rest of the block. */
void jc_scrutiny_slow_down(bool is_write);
/* Threads have overwritten one another's stores there, so from now on every block is sampled. */
void jc_scrutiny_follow(struct jc_allocation *allocation);

/* Whether this access belongs to the sample, which it then uses a part of. */
bool jc_scrutiny_admits(struct jc_block *block, const struct jc_allocation *allocation,
                        bool is_write);

#endif
