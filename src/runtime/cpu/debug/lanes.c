/* Threads that have made the same calls have their frames equally far from their stacks' tops. */
#include "cpu/debug/lanes.h"

enum { DEEPEST_CALL = 1024 };

struct frame_record {
    const struct frame_record *caller;
    const void *return_address;
};

/*
 * The innermost of the stopped thread's frames that a lane has too, at `distance`. Follows no
 * pointer of the lane's, and reads nothing of its stack below `lowest`.
 */
__attribute__((no_sanitize("address"))) static uintptr_t
find_common_frame(const struct frame_record *frame, const char *top, intptr_t distance,
                  uintptr_t lowest)
{
    uintptr_t common = 0;

    for (int depth = 0;
         depth < DEEPEST_CALL && frame->caller > frame && (const char *)(frame->caller + 1) <= top;
         depth++, frame = frame->caller) {
        const struct frame_record *theirs = (const void *)((const char *)frame + distance);

        if ((uintptr_t)theirs < lowest || theirs->return_address != frame->return_address)
            common = 0;
        else if (!common)
            common = (uintptr_t)frame;
    }
    return common ? common : UINTPTR_MAX;
}

static struct jc_debug_lane describe(const struct jc_block *block, unsigned stopped,
                                     unsigned number)
{
    const struct jc_thread *thread = &block->threads[number];
    const struct jc_position *own = &block->positions[stopped], *theirs = &block->positions[number];

    if (number == stopped)
        return (struct jc_debug_lane){JC_LANE_HERE, .line = own->line};
    if (!jc_one_thread)
        return (struct jc_debug_lane){.state =
                                          number < stopped ? JC_LANE_ENDED : JC_LANE_UNSTARTED};
    if (!(block->warps[number / JC_WARP_SIZE].live >> number % JC_WARP_SIZE & 1))
        return (struct jc_debug_lane){.state = JC_LANE_ENDED};
    if (!thread->context.stack || !theirs->frame)
        return (struct jc_debug_lane){.state = JC_LANE_UNSTARTED};

    const char *top = block->threads[stopped].stack_top;
    if ((uintptr_t)top - (uintptr_t)own->frame >= block->stacks.size)
        return (struct jc_debug_lane){JC_LANE_ELSEWHERE, theirs->line, .common_frame = UINTPTR_MAX};

    intptr_t distance = (intptr_t)thread->stack_top - (intptr_t)top;
    bool is_here =
        theirs->order == own->order && (intptr_t)theirs->frame - (intptr_t)own->frame == distance;

    return (struct jc_debug_lane){
        is_here ? JC_LANE_HERE : JC_LANE_ELSEWHERE, theirs->line,
        find_common_frame((const void *)own->frame, top, distance, (uintptr_t)theirs->frame),
        distance};
}

void jc_lanes_describe(const struct jc_block *block, unsigned number,
                       struct jc_debug_lane lanes[JC_DEBUG_LANES])
{
    unsigned first = number - number % JC_WARP_SIZE;

    for (unsigned lane = 0; lane < JC_WARP_SIZE && first + lane < block->thread_count; lane++)
        lanes[lane] = describe(block, number, first + lane);
}
