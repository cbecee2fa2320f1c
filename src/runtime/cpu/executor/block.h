/*
 * Runs one block at a time on one thread of the machine.
 *
 * A block starts as a plain loop over its threads. The first thread that has to wait keeps the
 * stack, and from then on each thread is a fiber. Lanes run in order; a warp runs until none of
 * its lanes can, and then the next warp does.
 */
#ifndef JC_CPU_EXECUTOR_BLOCK_H
#define JC_CPU_EXECUTOR_BLOCK_H

#include "cpu/check/block_checks.h"
#include "cpu/executor/fiber.h"
#include "cpu/executor/launch.h"

enum { JC_WARP_SIZE = 32, JC_BLOCK_WARPS = 32, JC_BLOCK_THREADS = JC_WARP_SIZE * JC_BLOCK_WARPS };

struct jc_thread {
    void *context; /* NULL unless it has started and not ended */
    char *stack_top;
    uint3 index;
    unsigned number;
    const void *site; /* where it waits */
    /* The lanes, or the number of warps, that it waits for; afterwards, the lanes that came. */
    unsigned awaited;
    const void *polled[2]; /* the last addresses that it may have been waiting on */
    struct jc_held_taint taint;
};

/* Each mask is a set of lanes. A live lane that is in none of the other sets is running. */
struct jc_warp {
    unsigned live, ready;
    unsigned meeting;    /* in a warp function, until the lanes that it names have come */
    unsigned converging; /* letting the lanes that are behind catch up */
    unsigned polling;    /* letting everyone else run */
    unsigned at_barrier, at_group_barrier;
    unsigned steps, steps_apart;
    struct jc_thread *threads;
    uint64_t offered[JC_WARP_SIZE];
    uint64_t values[JC_WARP_SIZE]; /* what was offered at each lane's last meeting */
};

struct jc_block {
    struct jc_thread *thread; /* the running one and its warp, once jc_one_thread is set */
    struct jc_warp *warp;
    int barrier_line; /* of the first thread at the barrier, or 0 */
    struct jc_block_checks checks;

    const struct jc_launch *launch;
    bool is_checked_code;
    bool lacks_loop; /* over its threads, as checked code from earlier releases does */
    uint64_t number;
    unsigned thread_count, warp_count;
    struct jc_thread *first_at_barrier;
    unsigned votes, last_votes, last_voters;
    bool waits_for_grid;

    unsigned polls, polls_in_a_row;
    unsigned last_poller;
    bool has_progressed; /* since the grid last asked */

    struct jc_ptx_block *ptx;    /* NULL until the worker has run PTX that needs it */
    void (*at_thread_end)(void); /* NULL at the start of a block */

    void *home; /* the worker's own context */
    char *first_stack;
    dim3 indexed_for; /* the block size that the threads' indices were computed for */
    struct jc_warp warps[JC_BLOCK_WARPS];
    struct jc_thread threads[JC_BLOCK_THREADS];
    struct jc_stacks stacks;
};

/* The block that the calling thread is running; NULL in host code. */
extern __thread struct jc_block *jc_self;

extern __thread uint3 jc_thread_index, jc_block_index;
extern __thread dim3 jc_block_size, jc_grid_size;

/* Sets the calling thread up to run blocks of the launch, and takes it back to host code. */
void jc_block_enter(struct jc_block *block, const struct jc_launch *launch, size_t stack_bytes);
void jc_block_leave(void);

void jc_block_run(struct jc_block *block, uint64_t number);

/* The rest are for a running kernel. In host code, those that can return do so at once. */

static inline unsigned jc_block_thread_number(void)
{
    return (jc_thread_index.z * jc_block_size.y + jc_thread_index.y) * jc_block_size.x +
           jc_thread_index.x;
}

void jc_block_become_fibers(struct jc_block *block);

/* Ends the plain loop, which does not say which thread is running. */
static inline void jc_block_know_thread(struct jc_block *block)
{
    if (__builtin_expect(!jc_one_thread, 0))
        jc_block_become_fibers(block);
}

/* Gives the block up where it stands; jc_block_run() returns. */
void jc_block_abandon(void) __attribute__((noreturn));

/* Ends the running thread where it stands, without trusting its stack. */
void jc_block_end_thread(void) __attribute__((noreturn));

/* Waits for the live lanes in `mask`. Returns those that came, whose offers are in `values`. */
unsigned jc_block_meet(unsigned mask, uint64_t offer, const void *site, const uint64_t **values);

/* Lets the warp's other lanes catch up, as lanes in lockstep would. Returns those at `site`. */
unsigned jc_block_converge(const void *site);

/* Says that the thread may be waiting for a change at `address`, which may be NULL. Now and then
   it lets others run, unless `site` is NULL. */
void jc_block_poll(const void *address, bool has_changed, const void *site);

char *jc_block_stack_top(const struct jc_block *block);

/* The caller's stack, in a kernel or in host code. */
void jc_capture_stack(struct jc_stack *stack);

#endif
