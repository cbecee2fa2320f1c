/* Decides which of a block's waiting threads may go on. */
#include "cpu/executor/schedule.h"

#include "cpu/check/race.h"
#include "cpu/check/waiting.h"
#include "cpu/executor/grid.h"

#include <string.h>

enum {
    /* Lanes that step together may be waiting for another warp, or for lanes that lie ahead. */
    STEPS_PER_TURN = 32,
    STEPS_BEFORE_OVERTAKING = 1024,
    SCHEDULINGS_BETWEEN_REPORTS = 1024,
};

/* Runs its statement with `lane` set to each lane of the mask. */
#define FOR_EACH_LANE(mask)                                                                        \
    for (unsigned rest = (mask), lane; rest && (lane = (unsigned)__builtin_ctz(rest), true);       \
         rest &= rest - 1)

static void end_meeting(struct jc_block *block, struct jc_warp *warp, unsigned lanes)
{
    if (lanes == ~0U && warp->common_mask == lanes) {
        memcpy(warp->values, warp->offered, sizeof warp->values);
    } else {
        FOR_EACH_LANE(lanes)
        {
            warp->values[lane] = warp->offered[lane];
            warp->threads[lane].awaited = lanes;
        }
    }
    warp->voters = 0;
    warp->meeting &= ~lanes;
    warp->ready |= lanes;
    if (jc_program.checks != JC_CHECKS_OFF)
        jc_race_order_lanes(block, (unsigned)(warp - block->warps), lanes);
}

/* The lanes that wait with the same mask as the first of `lanes`. */
static unsigned same_meeting(const struct jc_warp *warp, unsigned lanes)
{
    unsigned mask = warp->threads[__builtin_ctz(lanes)].awaited, same = 0;

    if (warp->common_mask)
        return lanes;
    FOR_EACH_LANE(lanes)
    same |= (unsigned)(warp->threads[lane].awaited == mask) << lane;
    return same;
}

/* As on a GPU, a mask may name lanes that have ended or never existed. */
static void end_complete_meetings(struct jc_block *block, struct jc_warp *warp)
{
    for (unsigned left = warp->meeting, lanes; left; left &= ~lanes) {
        lanes = same_meeting(warp, left);
        if (!(warp->threads[__builtin_ctz(lanes)].awaited & warp->live & ~lanes))
            end_meeting(block, warp, lanes);
    }
}

/* The lanes that are furthest behind go first, so that those that diverged come together again. */
static void step_together(struct jc_warp *warp)
{
    uintptr_t earliest = UINTPTR_MAX;
    unsigned lanes = 0;

    FOR_EACH_LANE(warp->converging)
    {
        uintptr_t site = (uintptr_t)warp->threads[lane].site;

        if (site < earliest)
            lanes = 0;
        if (site <= earliest) {
            earliest = site;
            lanes |= 1U << lane;
        }
    }
    FOR_EACH_LANE(lanes)
    warp->threads[lane].awaited = lanes;
    warp->steps_apart = lanes == warp->converging ? 0 : warp->steps_apart + 1;
    if (warp->steps_apart == STEPS_BEFORE_OVERTAKING) {
        FOR_EACH_LANE(warp->converging & ~lanes)
        warp->threads[lane].awaited = 1U << lane;
        lanes = warp->converging;
        warp->steps_apart = 0;
    }
    warp->converging &= ~lanes;
    warp->ready |= lanes;
}

/* Returns whether the warp keeps its turn. */
static bool advance_warp(struct jc_block *block, struct jc_warp *warp)
{
    if (warp->meeting)
        end_complete_meetings(block, warp);
    if (!warp->ready && warp->converging)
        step_together(warp);
    if (warp->ready && ++warp->steps % STEPS_PER_TURN != 0)
        return true;
    warp->ready |= warp->polling;
    warp->polling = 0;
    return false;
}

static bool find_ready_warp(struct jc_block *block, struct jc_warp *from)
{
    struct jc_warp *end = block->warps + block->warp_count;

    for (unsigned i = 0; i < block->warp_count; i++, from++) {
        from = from == end ? block->warps : from;
        if (from->ready) {
            block->warp = from;
            return true;
        }
    }
    return false;
}

static void end_barrier(struct jc_block *block)
{
    block->last_votes = block->votes;
    block->votes = block->last_voters = 0;
    for (unsigned i = 0; i < block->warp_count; i++) {
        struct jc_warp *warp = &block->warps[i];

        block->last_voters +=
            block->last_votes ? (unsigned)__builtin_popcount(warp->at_barrier) : 1;
        warp->ready |= warp->at_barrier;
        warp->at_barrier = warp->steps = 0;
    }
    block->barrier_line = 0;
    block->has_progressed = true;
    jc_race_order_block(block);
    if (block->waits_for_grid) {
        block->waits_for_grid = false;
        jc_race_release(block);
        jc_grid_wait(block);
        jc_race_acquire(block);
    }
}

static bool end_group_barrier(struct jc_block *block, unsigned member, bool by_force)
{
    const struct jc_warp *warp = &block->warps[member];
    unsigned count = warp->threads[__builtin_ctz(warp->at_group_barrier)].awaited;
    unsigned first = member / count * count;
    unsigned end = first + count < block->warp_count ? first + count : block->warp_count;

    for (unsigned i = first; i < end && !by_force; i++)
        if (block->warps[i].live != block->warps[i].at_group_barrier)
            return false;
    for (unsigned i = first; i < end; i++) {
        block->warps[i].ready |= block->warps[i].at_group_barrier;
        block->warps[i].at_group_barrier = 0;
    }
    jc_race_order_warps(block, first, end);
    return true;
}

/* Nothing can run, and some threads wait elsewhere than at the block's barrier. */
static void end_other_waits(struct jc_block *block)
{
    for (unsigned i = 0; i < block->warp_count; i++)
        if (block->warps[i].at_group_barrier && end_group_barrier(block, i, false))
            return;
    for (unsigned i = 0; i < block->warp_count; i++) {
        struct jc_warp *warp = &block->warps[i];

        if (warp->meeting) {
            unsigned lanes = same_meeting(warp, warp->meeting);

            jc_waiting_report_meeting(block, warp, lanes);
            end_meeting(block, warp, lanes);
            return;
        }
    }
    for (unsigned i = 0; i < block->warp_count; i++) {
        if (block->warps[i].at_group_barrier) {
            jc_waiting_report_group(block, &block->warps[i]);
            end_group_barrier(block, i, true);
            return;
        }
    }
}

bool jc_schedule(struct jc_block *block)
{
    unsigned live = 0, elsewhere = 0;

    if (++block->schedulings % SCHEDULINGS_BETWEEN_REPORTS == 0)
        jc_grid_note_running(block);
    if (advance_warp(block, block->warp) || find_ready_warp(block, block->warp + 1))
        return true;
    for (unsigned i = 0; i < block->warp_count; i++) {
        live |= block->warps[i].live;
        elsewhere |= block->warps[i].live & ~block->warps[i].at_barrier;
    }
    if (!live)
        return false;
    if (elsewhere)
        end_other_waits(block);
    else
        end_barrier(block);
    return find_ready_warp(block, block->warps);
}
