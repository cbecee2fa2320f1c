/*
 * The quick way through a wait. Usually a run of consecutive threads is ready, and each in turn
 * comes to the same barrier, or to a meeting with the same mask. While a relay is open, such a
 * thread only hands over to the next, and `block->warp` and the sets of waiting and ready lanes are
 * out of date. Anything else closes it first, so threads run in just the order that they would
 * without it.
 */
#ifndef JC_CPU_EXECUTOR_RELAY_H
#define JC_CPU_EXECUTOR_RELAY_H

#include "cpu/executor/block.h"

/* A library cannot reach thread-local storage without a call, and ASan must hear of each switch. */
#if defined(__x86_64__) && defined(__PIE__) && !defined(__SANITIZE_ADDRESS__)
#define JC_HAS_RELAYS 1
#else
#define JC_HAS_RELAYS 0
#endif

/* Whether the thread that is about to run has a neighbour to hand over to. */
static inline bool jc_relay_is_useful(const struct jc_block *block)
{
    return JC_HAS_RELAYS && block->warp->ready >> block->thread->number % JC_WARP_SIZE & 2;
}

/*
 * Each opens a relay from the thread that is about to run, and returns its last thread. The caller
 * sees to it that all of them have contexts.
 */
struct jc_thread *jc_relay_open_to_barrier(struct jc_block *block);
struct jc_thread *jc_relay_open_to_meeting(struct jc_block *block, unsigned mask);

/* Call only if one is open. */
void jc_relay_close(struct jc_block *block);

#endif
