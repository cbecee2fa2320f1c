/*
 * Runs a grid's blocks on the calling thread and on a worker for each further core. Blocks that
 * wait for one another get further workers, up to as many as a device would keep resident.
 */
#ifndef JC_CPU_EXECUTOR_GRID_H
#define JC_CPU_EXECUTOR_GRID_H

#include "cpu/executor/block.h"

/* Returns when the grid has ended or has been stopped. Grids run one at a time. */
void jc_grid_run(const struct jc_launch *launch);

/* The rest are for a running kernel. */

/* No further block starts, and those that wait give up. */
void jc_grid_stop(void);

/* Returns once every block of a cooperative launch has called it. */
void jc_grid_wait(struct jc_block *block);

/* Call now and then while the block's threads are polling. */
void jc_grid_note_waiting(struct jc_block *block);

/* Call now and then in any case: a block may be waiting for another in a way that we cannot tell.
 */
void jc_grid_note_running(struct jc_block *block);

#endif
