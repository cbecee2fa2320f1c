/* Moves a running block off its stacks for a while, so that other blocks can run on them. */
#ifndef JC_CPU_EXECUTOR_ERRAND_H
#define JC_CPU_EXECUTOR_ERRAND_H

#include "cpu/executor/block.h"

/*
 * For a running fiber. Calls `errand` on the worker's own stack, with `saved_bytes` set. Until that
 * returns, the threads' stacks may be overwritten.
 */
void jc_errand_ask(struct jc_block *block, void (*errand)(struct jc_block *));

/* The worker's side of that, for when it is switched to with an errand set. Resumes the fiber. */
void jc_errand_run(struct jc_block *block);

#endif
