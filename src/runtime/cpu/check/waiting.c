/* The findings about threads that wait in vain. */
#include "cpu/check/waiting.h"

#include "cpu/check/finding.h"

static const char *action_of(const struct jc_block *block, const struct jc_thread *thread)
{
    bool is_meeting =
        block->warps[thread->number / JC_WARP_SIZE].meeting >> thread->number % JC_WARP_SIZE & 1;

    return is_meeting ? "warp" : "barrier";
}

static void report(const struct jc_block *block, struct jc_finding finding,
                   const struct jc_thread *thread, const struct jc_thread *other)
{
    struct jc_stack stack = {1, {(void *)thread->site}};

    finding.site = thread->site;
    finding.stack = &stack;
    finding.thread = &thread->index;
    finding.action = action_of(block, thread);
    if (other)
        finding.other =
            (struct jc_other){action_of(block, other), other->site, other->index, jc_block_index};
    jc_finding_report(&finding);
}

void jc_waiting_report_divergence(const struct jc_block *block, const struct jc_thread *first)
{
    report(block, (struct jc_finding){.kind = "divergent_barrier"}, first, block->thread);
}

void jc_waiting_report_own_lane_missing(unsigned mask, const void *site)
{
    jc_finding_report(&(struct jc_finding){.kind = "invalid_mask", .site = site, .mask = mask});
}

void jc_waiting_report_meeting(const struct jc_block *block, const struct jc_warp *warp,
                               unsigned lanes)
{
    const struct jc_thread *thread = &warp->threads[__builtin_ctz(lanes)];
    const struct jc_thread *absent =
        &warp->threads[__builtin_ctz(thread->awaited & warp->live & ~lanes)];

    report(block, (struct jc_finding){.kind = "deadlock", .mask = thread->awaited}, thread, absent);
}

void jc_waiting_report_group(const struct jc_block *block, const struct jc_warp *warp)
{
    const struct jc_thread *thread = &warp->threads[__builtin_ctz(warp->at_group_barrier)];
    const struct jc_warp *member =
        &block->warps[thread->number / JC_WARP_SIZE / thread->awaited * thread->awaited];

    while (member->live == member->at_group_barrier)
        member++;
    report(block, (struct jc_finding){.kind = "deadlock"}, thread,
           &member->threads[__builtin_ctz(member->live & ~member->at_group_barrier)]);
}

void jc_waiting_report_grid(const struct jc_block *block, uint64_t departed_blocks)
{
    report(block, (struct jc_finding){.kind = "deadlock", .blocks = departed_blocks},
           block->first_at_barrier, NULL);
}

void jc_waiting_report_spin(bool has_unstarted_blocks)
{
    jc_finding_report(&(struct jc_finding){
        .kind = "endless_wait", .site = jc_self->launch->kernel, .blocks = has_unstarted_blocks});
}
