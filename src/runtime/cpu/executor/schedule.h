/* Decides which of a block's waiting threads may go on. Switches no stacks. */
#ifndef JC_CPU_EXECUTOR_SCHEDULE_H
#define JC_CPU_EXECUTOR_SCHEDULE_H

#include "cpu/executor/block.h"

/*
 * Call when the running warp has no ready lane. Makes `block->warp` a warp that has one, or
 * returns false if every thread has ended. A wait that can never end is reported, and ended.
 */
bool jc_schedule(struct jc_block *block);

#endif
