/* Decides before each statement whether to stop. Leaves what the other lanes are doing to lanes.c.
 */
#include "cpu/debug/stepping.h"

#include "cpu/check/rivals.h"
#include "cpu/debug/lanes.h"
#include "cpu/include/jc/stepping.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum { DEEPEST_CALL = 256 };

struct point {
    const char *file;
    unsigned first, line, last;
    int kind;
    const char *frame;
};

/* The chosen thread; or, for as long as the user steps it, one that has stopped for another cause.
 */
static struct {
    struct jc_debug_index index;
    const char *stopped_frame;
    struct {
        const char *frame;
        unsigned line;
    } calls[DEEPEST_CALL]; /* where each of its functions is, the outermost first */
    unsigned depth;
} followed;

static struct jc_debug_index index_of(uint3 thread, uint3 block)
{
    return (struct jc_debug_index){{thread.x, thread.y, thread.z}, {block.x, block.y, block.z}};
}

static bool is_same(const unsigned *left, const unsigned *right)
{
    return left[0] == right[0] && left[1] == right[1] && left[2] == right[2];
}

static void follow(struct jc_debug_index index)
{
    if (memcmp(&followed.index, &index, sizeof index) != 0)
        followed.depth = 0;
    followed.index = index;
}

void jc_stepping_begin_launch(const struct jc_launch *launch)
{
    snprintf(jc_debug_page->kernel, sizeof jc_debug_page->kernel, "%s", launch->code.name);
    jc_debug_page->dynamic_shared = launch->shape.dynamic_shared;
    followed.index = jc_debug_page->chosen;
    followed.depth = 0;
}

void jc_stepping_end_launch(void)
{
    jc_debug_page->step = JC_STEP_NONE;
    if (jc_debug_page->wants_launch_end)
        jc_debug_stop(&(struct jc_debug_stop){.cause = JC_STOP_LAUNCH_END});
}

static void stop_in_kernel(struct jc_debug_stop *stop, const struct jc_thread *waiting)
{
    struct jc_block *block = jc_self;
    unsigned number = waiting ? waiting->number : jc_block_thread_number();
    struct jc_debug_index index = index_of(jc_thread_index, jc_block_index);

    stop->is_in_kernel = true;
    stop->index = index;
    stop->stack_size = block->stacks.size;
    stop->stack_bottom =
        (uintptr_t)(waiting ? waiting->stack_top : jc_block_stack_top(block)) - block->stacks.size;
    jc_lanes_describe(block, number, stop->lanes);
    jc_debug_stop(stop);
    follow(jc_debug_page->step ? index : jc_debug_page->chosen);
    followed.stopped_frame = block->positions[number].frame;
}

struct visit {
    struct jc_debug_stop *stop;
    const struct jc_thread *thread;
};

static void stop_in_waiting_thread(void *context)
{
    const struct visit *visit = context;
    uint3 running = jc_thread_index;

    jc_thread_index = visit->thread->index;
    stop_in_kernel(visit->stop, visit->thread);
    jc_thread_index = running;
}

static const struct jc_thread *find_waiting(const struct jc_block *block, const uint3 *index)
{
    for (unsigned i = 0; index && jc_one_thread && i < block->thread_count; i++)
        if (memcmp(&block->threads[i].index, index, sizeof *index) == 0 &&
            block->threads[i].context.stack && &block->threads[i] != block->thread)
            return &block->threads[i];
    return NULL;
}

void jc_stepping_stop_for(enum jc_debug_cause cause, const char *text, const uint3 *thread)
{
    if (!jc_debug_is_attached())
        return;

    struct jc_debug_stop stop = {.cause = cause};
    struct visit visit = {&stop, jc_self ? find_waiting(jc_self, thread) : NULL};

    snprintf(stop.text, sizeof stop.text, "%s", text ? text : "");
    if (!jc_self)
        jc_debug_stop(&stop);
    else if (!visit.thread ||
             !jc_fiber_call_within(&visit.thread->context, stop_in_waiting_thread, &visit))
        stop_in_kernel(&stop, NULL);
}

static bool is_at(const struct jc_debug_breakpoint *breakpoint, const struct point *point)
{
    if (breakpoint->line < point->first || breakpoint->line > point->last)
        return false;

    const char *slash = strrchr(point->file, '/');
    return strncmp(slash ? slash + 1 : point->file, breakpoint->file, JC_DEBUG_NAME_SIZE - 1) == 0;
}

/* Returns whether there is a breakpoint here. */
static bool note_breakpoints(const struct point *point, struct jc_debug_index me, bool is_followed)
{
    struct jc_debug_page *page = jc_debug_page;
    bool any = false;

    for (unsigned i = 0, count = page->breakpoint_count; i < count; i++) {
        struct jc_debug_breakpoint *breakpoint = &page->breakpoints[i];

        if (!is_at(breakpoint, point))
            continue;
        any = true;
        breakpoint->was_reached |= is_followed;
        if (is_followed || breakpoint->was_passed)
            continue;
        breakpoint->passer = me;
        breakpoint->sizes =
            (struct jc_debug_index){{jc_block_size.x, jc_block_size.y, jc_block_size.z},
                                    {jc_grid_size.x, jc_grid_size.y, jc_grid_size.z}};
        memcpy(breakpoint->kernel, page->kernel, sizeof page->kernel);
        breakpoint->was_passed = true;
    }
    return any;
}

/* A line with several statements is stopped at only once. */
static bool comes_to_new_line(const struct point *point)
{
    while (followed.depth && followed.calls[followed.depth - 1].frame < point->frame)
        followed.depth--;

    bool is_known = followed.depth && followed.calls[followed.depth - 1].frame == point->frame;
    if (!is_known && followed.depth == DEEPEST_CALL)
        return true;
    followed.depth += !is_known;

    bool is_new = !is_known || point->kind == JC_POINT_FIRST_STATEMENT ||
                  followed.calls[followed.depth - 1].line != point->line;
    followed.calls[followed.depth - 1].frame = point->frame;
    followed.calls[followed.depth - 1].line = point->line;
    return is_new;
}

/* A function's first statement is in another call than the one that was stopped in. */
static bool ends_step(const struct point *point)
{
    enum jc_debug_step step = jc_debug_page->step;
    bool is_in_old_call = point->kind != JC_POINT_FIRST_STATEMENT;

    if (!is_in_old_call && point->frame >= followed.stopped_frame && step != JC_STEP_IN)
        followed.stopped_frame = point->frame + 1;
    if (step == JC_STEP_OVER)
        return is_in_old_call && point->frame >= followed.stopped_frame;
    if (step == JC_STEP_OUT)
        return is_in_old_call && point->frame > followed.stopped_frame;
    return step == JC_STEP_IN;
}

static void consider_stopping(const struct point *point, struct jc_debug_index me)
{
    bool is_at_breakpoint = note_breakpoints(point, me, true);
    bool is_new_line = comes_to_new_line(point), is_step_over = ends_step(point);

    if (is_new_line && (is_at_breakpoint || is_step_over))
        stop_in_kernel(&(struct jc_debug_stop){is_at_breakpoint ? JC_STOP_BREAKPOINT : JC_STOP_STEP,
                                               .line = point->line},
                       NULL);
}

static bool is_in_followed_warp(struct jc_debug_index me, unsigned number)
{
    const unsigned *thread = followed.index.thread;

    return is_same(me.block, followed.index.block) &&
           ((thread[2] * jc_block_size.y + thread[1]) * jc_block_size.x + thread[0]) /
                   JC_WARP_SIZE ==
               number / JC_WARP_SIZE;
}

/* Lanes go on after any that wait at a real address: deeper calls first, and then by `order`. */
static void wait_for_lanes(struct jc_block *block, const char *frame, uint64_t order)
{
    uint64_t depth = (uint64_t)(jc_block_stack_top(block) - frame);
    /* The checks keep these for the running thread alone, and judge its next statement by them. */
    struct jc_recent_reads reads = block->checks.reads;
    const struct jc_thread *just_fenced = block->checks.just_fenced;

    jc_block_converge((const void *)(uintptr_t)(~depth << 32 | order));
    block->checks.reads = reads;
    block->checks.just_fenced = just_fenced;
}

/* The followed thread's warp goes in step, so that a stop finds each lane where a GPU has it. */
bool jc_step_point(const char *file, unsigned first, unsigned line, unsigned last, unsigned order,
                   int kind)
{
    struct jc_block *block = jc_self;

    if (!block || !jc_debug_is_attached())
        return true;
    /* A race is found at the next access, by when the thread should still be in that function. */
    if (block->checks.suspect.address &&
        (kind == JC_POINT_FIRST_STATEMENT || kind == JC_POINT_LAST_STATEMENT))
        jc_rivals_settle(block, NULL);

    struct point point = {file, first, line, last, kind, *(char **)__builtin_frame_address(0)};
    struct jc_debug_index me = index_of(jc_thread_index, jc_block_index);
    unsigned number = jc_block_thread_number();
    bool goes_in_step =
        (jc_debug_page->breakpoint_count || jc_debug_page->step) && is_in_followed_warp(me, number);

    block->positions[number] = (struct jc_position){point.frame, line, .order = order};
    if (goes_in_step)
        wait_for_lanes(block, point.frame, 2 * (uint64_t)order);
    if (jc_debug_page->wants_pause && atomic_exchange(&jc_debug_page->wants_pause, false)) {
        follow(me);
        comes_to_new_line(&point);
        stop_in_kernel(&(struct jc_debug_stop){JC_STOP_PAUSE, .line = line}, NULL);
    } else if (goes_in_step && is_same(me.thread, followed.index.thread)) {
        consider_stopping(&point, me);
    } else {
        note_breakpoints(&point, me, false);
    }
    /* Or the lanes before the followed one would have run the statement by the time it stops. */
    if (goes_in_step)
        wait_for_lanes(block, point.frame, 2 * (uint64_t)order + 1);
    return true;
}
