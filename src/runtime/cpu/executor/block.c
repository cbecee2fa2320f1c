/* Runs one block at a time on one thread of the machine: its threads, fibers and barriers. */
#include "cpu/executor/block.h"

#include "cpu/check/race.h"
#include "cpu/check/rivals.h"
#include "cpu/check/scrutiny.h"
#include "cpu/check/shared.h"
#include "cpu/check/taint.h"
#include "cpu/check/waiting.h"
#include "cpu/executor/errand.h"
#include "cpu/executor/fault.h"
#include "cpu/executor/grid.h"
#include "cpu/executor/relay.h"
#include "cpu/executor/schedule.h"
#include "cpu/util.h"

#include <string.h>

enum {
    /* An atomic that changes nothing weighs more towards a pause than one that does. */
    POLL_WEIGHT = 16,
    POLLS_BEFORE_PAUSE = 128,
    POLLS_BETWEEN_REPORTS = 1024,
};

__thread struct jc_block *jc_self;
__thread bool jc_one_thread;
__thread uint3 jc_thread_index, jc_block_index;
__thread dim3 jc_block_size, jc_grid_size;
__thread uint64_t jc_values_alone[JC_WARP_SIZE];

/* For gdb, which looks a variable up by the name that a program uses. */
__asm__(".set threadIdx, jc_thread_index; .set blockIdx, jc_block_index\n"
        ".set blockDim, jc_block_size; .set gridDim, jc_grid_size");

static unsigned lane_bit(const struct jc_thread *thread)
{
    return 1U << thread->number % JC_WARP_SIZE;
}

/* The threads before the running one have already ended. */
__attribute__((noinline)) void jc_block_become_fibers(struct jc_block *block)
{
    unsigned running = jc_block_thread_number();

    if (memcmp(&block->indexed_for, &jc_block_size, sizeof jc_block_size) != 0) {
        block->indexed_for = jc_block_size;
        for (unsigned i = 0; i < block->thread_count; i++) {
            block->threads[i].number = i;
            block->threads[i].index = jc_launch_coordinates(i, jc_block_size);
        }
    }
    for (unsigned i = 0, first = 0; i < block->warp_count; i++, first += JC_WARP_SIZE) {
        struct jc_warp *warp = &block->warps[i];
        unsigned present = jc_lanes_below(first, block->thread_count);

        memset(warp, 0, offsetof(struct jc_warp, threads));
        warp->threads = &block->threads[first];
        warp->live = present & ~jc_lanes_below(first, running);
        warp->ready = present & ~jc_lanes_below(first, running + 1);
    }
    block->thread = &block->threads[running];
    block->thread->context.stack = block->thread->stack_top = block->first_stack;
    block->warp = &block->warps[running / JC_WARP_SIZE];
    block->barrier_line = 0;
    block->votes = 0;
    block->waits_for_grid = false;
    jc_one_thread = true;
}

/* Makes the next thread the running one, and returns it; NULL if all have ended. */
static inline struct jc_thread *take_next(struct jc_block *block)
{
    if (JC_UNLIKELY(block->checks.suspect.address))
        jc_rivals_settle(block, NULL);
    if (JC_UNLIKELY(!block->warp->ready) && !jc_schedule(block))
        return NULL;

    struct jc_warp *warp = block->warp;
    struct jc_thread *next = &warp->threads[__builtin_ctz(warp->ready)];
    warp->ready &= warp->ready - 1;
    block->thread = next;
    jc_thread_index = next->index;
    return next;
}

static inline void close_relay(struct jc_block *block)
{
    if (block->relay.first)
        jc_relay_close(block);
}

/* Returns the thread to run next, or NULL. */
static inline struct jc_thread *retire(struct jc_block *block)
{
    if (JC_UNLIKELY(block->at_thread_end))
        block->at_thread_end();
    close_relay(block);
    jc_thread_fetch_stack(block->thread + JC_LOOK_AHEAD);
    block->warp->live &= ~lane_bit(block->thread);
    block->thread->context.stack = NULL;
    block->has_progressed = true;
    return take_next(block);
}

/* A thread that ends hands its stack to the next, if that has not started. */
void jc_fiber_main(void)
{
    struct jc_block *block = jc_self;
    char *stack = jc_block_stack_top(block);
    const struct jc_context *resume = &block->home;

    for (;;) {
        block->launch->code.run(block->launch->arguments);
        if (!jc_one_thread)
            break;

        struct jc_thread *next = retire(block);
        if (!next || next->context.stack) {
            resume = next ? &next->context : resume;
            break;
        }
        next->context.stack = next->stack_top = stack;
    }
    jc_stacks_give(&block->stacks, stack);
    jc_fiber_resume(resume);
}

static __attribute__((noinline)) void give_fibers(struct jc_block *block, struct jc_thread *thread,
                                                  const struct jc_thread *last)
{
    for (; thread <= last; thread++) {
        if (thread->context.stack)
            continue;
        thread->stack_top = jc_stacks_take(&block->stacks);
        jc_fiber_prepare(&thread->context, &block->stacks, thread->stack_top);
    }
}

/* Runs the thread that take_next() has chosen. A relay may go on from there as far as `last`. */
static inline __attribute__((always_inline)) void
hand_over(struct jc_block *block, struct jc_thread *waiting, const struct jc_thread *last,
          void (*change)(struct jc_context *, const struct jc_context *))
{
    struct jc_thread *next = block->thread;

    /* Threads start in order, so if the last has a fiber, all have. */
    if (JC_UNLIKELY(!last->context.stack))
        give_fibers(block, next, last);
    change(&waiting->context, &next->context);
}

/* Runs other threads until the running one, which is in some set of waiting lanes, is ready. */
static inline __attribute__((always_inline)) void
wait_turn(struct jc_block *block, void (*change)(struct jc_context *, const struct jc_context *))
{
    struct jc_thread *waiting = block->thread;

    take_next(block);
    if (JC_LIKELY(block->thread != waiting))
        hand_over(block, waiting, block->thread, change);
}

static inline struct jc_thread *prepare_to_wait(struct jc_block *block, const void *site)
{
    jc_block_know_thread(block);
    close_relay(block);
    block->thread->site = site;
    return block->thread;
}

/* This calls the modules' code, where a live cell's interrupt strikes, before there is a fiber. */
static void find_shared_memory(struct jc_block *block)
{
    jmp_buf way_out;

    block->way_out = &way_out;
    if (_setjmp(way_out) == 0)
        jc_shared_enter(block);
    block->way_out = NULL;
}

void jc_block_enter(struct jc_block *block, const struct jc_launch *launch)
{
    long checks = jc_module_of(launch->kernel)->checks;

    block->launch = launch;
    block->is_checked_code = (checks & JC_MODULE_LEVEL) != JC_CHECKS_OFF;
    block->lacks_loop = block->is_checked_code && !(checks & JC_MODULE_IS_CURRENT);
    block->thread_count = jc_launch_block_threads(launch);
    block->warp_count = (block->thread_count + JC_WARP_SIZE - 1) / JC_WARP_SIZE;
    jc_block_size = launch->shape.block;
    jc_grid_size = launch->shape.grid;
    jc_self = block;
    find_shared_memory(block);
}

void jc_block_leave(void)
{
    jc_scrutiny_end_blocks();
    jc_self = NULL;
}

static void begin_checks(struct jc_block *block)
{
    if (block->lacks_loop)
        jc_block_become_fibers(block);
    block->checks.has_overrun_array = false;
    jc_race_begin_block(block);
    jc_scrutiny_begin_block(block);
    jc_taint_begin_block(block);
}

void jc_block_run(struct jc_block *block, uint64_t number)
{
    struct jc_context first;

    block->number = number;
    block->at_thread_end = NULL;
    block->first_stack = jc_stacks_take(&block->stacks);
    jc_block_index = jc_launch_coordinates(number, jc_grid_size);
    jc_thread_index = (uint3){0, 0, 0};
    jc_one_thread = false;
    if (block->is_checked_code)
        begin_checks(block);
    jc_fiber_prepare(&first, &block->stacks, block->first_stack);
    jc_fiber_switch(&block->home, &first);
    while (block->errand.run)
        jc_errand_run(block);
    if (block->is_checked_code) {
        jc_open_ranges_flush(&block->checks.ranges);
        jc_taint_end_block(block);
    }
}

void jc_block_end_thread(void)
{
    struct jc_block *block = jc_self;
    char *stack = prepare_to_wait(block, NULL)->stack_top;
    struct jc_thread *next = retire(block);

    if (next)
        give_fibers(block, next, next);
    jc_stacks_give(&block->stacks, stack);
    jc_fiber_resume(next ? &next->context : &block->home);
}

void jc_block_abandon(void)
{
    struct jc_block *block = jc_self;

    if (block->way_out)
        _longjmp(*block->way_out, 1);
    for (unsigned i = 0; i < block->thread_count; i++)
        block->threads[i].context.stack = NULL;
    block->relay = (struct jc_relay){0};
    block->checks.suspect.address = NULL;
    jc_fiber_resume(&block->home);
}

char *jc_block_stack_top(const struct jc_block *block)
{
    return jc_one_thread ? block->thread->stack_top : block->first_stack;
}

__attribute__((noinline)) void jc_capture_stack(struct jc_stack *stack)
{
    if (jc_self)
        jc_stack_walk(stack, __builtin_frame_address(0), jc_block_stack_top(jc_self));
    else
        jc_stack_capture(stack);
    /* A tail call would give up the frame that the walk starts from. */
    __asm__ volatile("");
}

static __attribute__((noinline)) void note_barrier_line(struct jc_block *block, int line)
{
    if (!block->barrier_line)
        block->first_at_barrier = block->thread;
    else if (jc_program.checks != JC_CHECKS_OFF)
        jc_waiting_report_divergence(block, block->first_at_barrier);
    block->barrier_line = line;
}

static inline __attribute__((always_inline)) struct jc_thread *
come_to_barrier(struct jc_block *block, int line, const void *site)
{
    struct jc_thread *thread = prepare_to_wait(block, site);

    if (JC_UNLIKELY(line != block->barrier_line))
        note_barrier_line(block, line);
    block->warp->at_barrier |= lane_bit(thread);
    return thread;
}

void jc_barrier(int line)
{
    struct jc_block *block = jc_self;

    if (JC_UNLIKELY(!block))
        return;
    come_to_barrier(block, line, JC_CALLER);
    wait_turn(block, jc_fiber_jump);
}

int jc_barrier_vote(int line, int predicate, enum jc_barrier_result result)
{
    struct jc_block *block = jc_self;

    if (!block)
        return predicate != 0;
    prepare_to_wait(block, JC_CALLER);
    block->votes += predicate != 0;
    come_to_barrier(block, line, JC_CALLER);
    wait_turn(block, jc_fiber_jump);
    if (result == JC_BARRIER_COUNT)
        return (int)block->last_votes;
    return result == JC_BARRIER_AND ? block->last_votes == block->last_voters
                                    : block->last_votes > 0;
}

bool jc_grid_is_cooperative(void)
{
    return jc_self && jc_self->launch->shape.is_cooperative;
}

static void ask_for_grid(struct jc_block *block)
{
    if (!jc_grid_is_cooperative())
        jc_kernel_fault(cudaErrorLaunchFailure, "a grid can be synchronised only in a kernel that "
                                                "cudaLaunchCooperativeKernel has launched");
    jc_block_know_thread(block);
    block->waits_for_grid = true;
}

void jc_grid_barrier(void)
{
    struct jc_block *block = jc_self;

    ask_for_grid(block);
    come_to_barrier(block, JC_GRID_BARRIER_LINE, JC_CALLER);
    wait_turn(block, jc_fiber_jump);
}

void jc_block_relay_barrier(int line, uint64_t unused, const void *site)
{
    struct jc_block *block = jc_self;

    (void)unused;
    if (line == JC_GRID_BARRIER_LINE)
        ask_for_grid(block);
    if (JC_UNLIKELY(!block))
        return;

    struct jc_thread *waiting = come_to_barrier(block, line, site);
    take_next(block);
    /* With no line, the barrier has ended; the first to come to the next has to be noted. */
    if (block->thread != waiting)
        hand_over(block, waiting,
                  jc_relay_is_useful(block) && block->barrier_line ? jc_relay_open_to_barrier(block)
                                                                   : block->thread,
                  jc_fiber_switch);
}

void jc_warps_barrier(unsigned count)
{
    struct jc_block *block = jc_self;

    if (!block)
        return;
    prepare_to_wait(block, JC_CALLER)->awaited = count;
    block->warp->at_group_barrier |= lane_bit(block->thread);
    wait_turn(block, jc_fiber_switch);
}

static inline struct jc_thread *come_to_meeting(struct jc_block *block, unsigned mask,
                                                uint64_t offer, const void *site)
{
    struct jc_thread *thread = prepare_to_wait(block, site);

    if (JC_UNLIKELY(!(mask & lane_bit(thread))) && jc_program.checks != JC_CHECKS_OFF)
        jc_waiting_report_own_lane_missing(mask, site);
    thread->awaited = mask | lane_bit(thread);
    block->warp->offered[thread->number % JC_WARP_SIZE] = offer;
    jc_warp_add_to_meeting(block->warp, lane_bit(thread), thread->awaited);
    return thread;
}

unsigned jc_block_meet(unsigned mask, uint64_t offer, const void *site, const uint64_t **values)
{
    struct jc_block *block = jc_self;

    if (JC_LIKELY(block)) {
        come_to_meeting(block, mask, offer, site);
        wait_turn(block, jc_fiber_switch);
    } else {
        jc_values_alone[0] = offer;
    }
    return jc_block_met(values);
}

void jc_block_relay_meeting(unsigned mask, uint64_t offer, const void *site)
{
    struct jc_block *block = jc_self;

    if (JC_UNLIKELY(!block)) {
        jc_values_alone[0] = offer;
        return;
    }

    struct jc_thread *waiting = come_to_meeting(block, mask, offer, site);
    take_next(block);
    if (block->thread != waiting)
        hand_over(block, waiting,
                  jc_relay_is_useful(block) ? jc_relay_open_to_meeting(block, mask) : block->thread,
                  jc_fiber_switch);
}

unsigned jc_block_converge(const void *site)
{
    struct jc_block *block = jc_self;

    if (!block)
        return 1;

    struct jc_thread *thread = prepare_to_wait(block, site);
    block->warp->converging |= lane_bit(thread);
    wait_turn(block, jc_fiber_switch);
    return thread->awaited;
}

/* Only a thread that keeps coming back to the same addresses is waiting. */
static void count_poll(struct jc_block *block, const void *address, bool has_changed)
{
    const void **polled = block->polled[block->thread->number];
    bool is_repeat = polled[0] == address || polled[1] == address;

    if (polled[0] != address && address) {
        polled[1] = polled[0];
        polled[0] = address;
    }
    block->has_polled_again |= is_repeat && address;
    if (has_changed || (!is_repeat && address))
        block->has_progressed = true;
    else if (++block->polls % POLLS_BETWEEN_REPORTS == 0)
        jc_grid_note_waiting(block);
}

void jc_block_poll(const void *address, bool has_changed, const void *site)
{
    struct jc_block *block = jc_self;

    if (!block)
        return;
    if (jc_one_thread)
        count_poll(block, address, has_changed);
    if (block->last_poller != jc_block_thread_number())
        block->polls_in_a_row = 0;
    block->last_poller = jc_block_thread_number();
    block->polls_in_a_row += has_changed ? 1 : POLL_WEIGHT;
    if (!site || block->polls_in_a_row < POLLS_BEFORE_PAUSE)
        return;
    block->polls_in_a_row = 0;
    prepare_to_wait(block, site);
    block->warp->polling |= lane_bit(block->thread);
    wait_turn(block, jc_fiber_switch);
}

unsigned jc_lane(void)
{
    return jc_self ? jc_block_thread_number() % JC_WARP_SIZE : 0;
}
