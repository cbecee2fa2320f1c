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

#include <setjmp.h>

enum { JC_WARP_SIZE = 32, JC_BLOCK_WARPS = 32, JC_BLOCK_THREADS = JC_WARP_SIZE * JC_BLOCK_WARPS };

/* A block's stacks fit neither the first cache nor its TLB, so they are fetched ahead of use. */
enum { JC_LOOK_AHEAD = 2 }; /* threads */

/* Fills one cache line. What a wait does not need is in arrays of the block's, by number. */
struct __attribute__((aligned(64))) jc_thread {
    struct jc_context context; /* with no stack before it has a fiber, and after its end */
    const void *site;          /* where it waits */
    char *stack_top;
    uint3 index;
    unsigned number;
    /* The lanes, or the number of warps, that it waits for; afterwards, the lanes that came. */
    unsigned awaited;
};

/* Each mask is a set of lanes. A live lane that is in none of the other sets is running. */
struct jc_warp {
    unsigned live, ready;
    unsigned meeting;    /* in a warp function, until the lanes that it names have come */
    unsigned converging; /* letting the lanes that are behind catch up */
    unsigned polling;    /* letting everyone else run */
    unsigned at_barrier, at_group_barrier;
    unsigned steps, steps_apart;
    unsigned common_mask;   /* that of every lane in `meeting`; 0 if they differ */
    unsigned votes, voters; /* what a ballot of those lanes gives, until the next meeting ends */
    struct jc_thread *threads;
    uint64_t offered[JC_WARP_SIZE];
    uint64_t values[JC_WARP_SIZE]; /* what was offered at each lane's last meeting */
};

struct jc_block;

/* See relay.h. An open one has one of the two last threads; a closed one is all zero. */
struct jc_relay {
    struct jc_thread *first, *last_to_barrier, *last_to_meeting;
    unsigned mask;
};

/* See errand.h. */
struct jc_errand {
    void (*run)(struct jc_block *); /* NULL unless one has been asked for */
    char *saved;
    size_t saved_bytes, capacity;
};

/* What a thread is doing, in code that was built for a debugger. */
struct jc_position {
    const char *frame; /* of its latest statement */
    unsigned line, order;
    bool drops_result; /* of an atomic */
};

struct jc_block {
    struct jc_thread *thread; /* the running one, once jc_one_thread is set */
    struct jc_warp *warp;     /* for scheduling; all else asks jc_block_warp() */
    int barrier_line;         /* of the first thread at the barrier, or 0 */
    struct jc_relay relay;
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
    bool has_progressed, has_read_timer, has_polled_again; /* since the grid last asked */

    struct jc_ptx_block *ptx;    /* NULL until the worker has run PTX that needs it */
    void (*at_thread_end)(void); /* NULL at the start of a block */

    struct jc_context home; /* the worker's own context */
    jmp_buf *way_out;       /* in its place, while the worker enters a grid */
    struct jc_errand errand;
    char *first_stack;
    unsigned schedulings;
    dim3 indexed_for; /* the block size that the threads' indices were computed for */
    struct jc_warp warps[JC_BLOCK_WARPS];
    struct jc_thread threads[JC_BLOCK_THREADS + JC_LOOK_AHEAD];
    const void *polled[JC_BLOCK_THREADS][2]; /* the last addresses that each may have waited on */
    struct jc_held_taint held_taints[JC_BLOCK_THREADS];
    struct jc_stacks stacks;
    struct jc_position positions[JC_BLOCK_THREADS];
};

/* The block that the calling thread is running; NULL in host code. */
extern __thread struct jc_block *jc_self;

extern __thread uint3 jc_thread_index, jc_block_index;
extern __thread dim3 jc_block_size, jc_grid_size;
/* Host code meets nobody, as lane 0. */
extern __thread uint64_t jc_values_alone[JC_WARP_SIZE];

/* The lanes of the warp that starts at thread `first` whose numbers are below `end`. */
static inline unsigned jc_lanes_below(unsigned first, unsigned end)
{
    if (end <= first)
        return 0;
    return end - first >= JC_WARP_SIZE ? ~0U : (1U << (end - first)) - 1;
}

/* Enough for the commonest frames. A thread that has never had a stack gives a harmless address. */
static inline void jc_thread_fetch_stack(const struct jc_thread *thread)
{
    enum { LINE = 64, LINES = 3 };

    for (uintptr_t i = 0; i < LINES; i++)
        __builtin_prefetch((const void *)((uintptr_t)thread->stack_top - 1 - i * LINE));
}

static inline void jc_warp_add_to_meeting(struct jc_warp *warp, unsigned lanes, unsigned mask)
{
    warp->common_mask = !warp->meeting || warp->common_mask == mask ? mask : 0;
    warp->meeting |= lanes;
}

/* Sets the calling thread up to run blocks of the launch, and takes it back to host code. The
   caller resets `stacks`. */
void jc_block_enter(struct jc_block *block, const struct jc_launch *launch);
void jc_block_leave(void);

void jc_block_run(struct jc_block *block, uint64_t number);

/* The rest are for a running kernel. In host code, those that can return do so at once. */

static inline unsigned jc_block_thread_number(void)
{
    return (jc_thread_index.z * jc_block_size.y + jc_thread_index.y) * jc_block_size.x +
           jc_thread_index.x;
}

static inline struct jc_warp *jc_block_warp(struct jc_block *block)
{
    return &block->warps[block->thread->number / JC_WARP_SIZE];
}

static inline struct jc_held_taint *jc_block_held_taint(struct jc_block *block)
{
    return &block->held_taints[block->thread->number];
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

/* The same two results again, until the thread next waits. */
static inline unsigned jc_block_met(const uint64_t **values)
{
    struct jc_block *block = jc_self;

    *values = block ? jc_block_warp(block)->values : jc_values_alone;
    return block ? block->thread->awaited : 1;
}

/* A barrier and a meeting that no relay could take. Each opens one for the threads that follow. */
void jc_block_relay_barrier(int line, uint64_t unused, const void *site);
void jc_block_relay_meeting(unsigned mask, uint64_t offer, const void *site);

/* Lets the warp's other lanes catch up, as lanes in lockstep would. Returns those at `site`. */
unsigned jc_block_converge(const void *site);

/* Says that the thread may be waiting for a change at `address`, which may be NULL. Now and then
   it lets others run, unless `site` is NULL. */
void jc_block_poll(const void *address, bool has_changed, const void *site);

char *jc_block_stack_top(const struct jc_block *block);

/* The caller's stack, in a kernel or in host code. */
void jc_capture_stack(struct jc_stack *stack);

#endif
