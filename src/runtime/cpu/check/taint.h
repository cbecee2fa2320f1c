/*
 * Finds shared memory that is read before its block has written it. Threads beyond the edge of the
 * data often do that and throw the value away, so it is reported only once it may have reached
 * global memory or printf: a thread that reads such a value taints what it
 * stores, until the next barrier.
 */
#ifndef JC_CPU_CHECK_TAINT_H
#define JC_CPU_CHECK_TAINT_H

#include "cpu/check/race.h"

/*
 * Meanwhile a sampled block's shared memory holds the filler, as new device memory does. What it
 * reads there is still what earlier blocks left, as on a GPU.
 */
void jc_taint_begin_block(struct jc_block *block);
void jc_taint_end_block(struct jc_block *block);

/* For an access that lies within the region's variables, before the race check records it. */
void jc_taint_access(struct jc_block *block, const struct jc_region *region,
                     const struct jc_access *access);

/* The running thread takes a value from another. */
void jc_taint_pass_on(struct jc_block *block, const struct jc_thread *from);

/* The running thread is tainted, and lets a value out. */
void jc_taint_let_out(struct jc_block *block);

#endif
