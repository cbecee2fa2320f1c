/* bar and barrier. As on a GPU, a warp arrives as one and counts for 32 threads. */
#include "cpu/check/race.h"
#include "cpu/ptx/thread.h"

/* Warps may reach a barrier of PTX by different statements, so all of those count as one line. */
enum { ANY_STATEMENT = -2 };

static unsigned live_warps(const struct jc_block *block)
{
    unsigned warps = 0;

    for (unsigned i = 0; i < block->warp_count; i++)
        warps |= (unsigned)(block->warps[i].live != 0) << i;
    return warps;
}

static void end_if_complete(struct jc_ptx_block *state, struct jc_named_barrier *barrier,
                            uint32_t threads)
{
    if (threads ? barrier->arrivals * JC_WARP_SIZE < threads
                : live_warps(jc_self) & ~barrier->waiting)
        return;
    for (unsigned rest = barrier->waiting; rest; rest &= rest - 1)
        state->outcomes[__builtin_ctz(rest)] = *barrier;
    *barrier = (struct jc_named_barrier){0};
}

/* The first lane acts for its warp. Returns whether the caller is that lane. */
static bool arrive(uint32_t name, uint32_t threads, bool vote, bool waits, const void *site)
{
    struct jc_ptx_block *state = jc_ptx_block();
    const uint64_t *votes;

    if (name >= JC_NAMED_BARRIERS || threads % JC_WARP_SIZE)
        jc_kernel_fault(cudaErrorIllegalInstruction,
                        "a barrier has a number below 16 and counts a multiple of 32 threads; this "
                        "is barrier %u for %u threads",
                        name, threads);

    unsigned lanes = jc_block_meet(~0U, vote, site, &votes);
    if (jc_lane() != (unsigned)__builtin_ctz(lanes))
        return false;

    struct jc_named_barrier *barrier = &state->barriers[name];
    barrier->arrivals++;
    barrier->waiting |= (unsigned)waits << jc_self->thread->number / JC_WARP_SIZE;
    for (; lanes; lanes &= lanes - 1) {
        barrier->voters++;
        barrier->votes += (unsigned)votes[__builtin_ctz(lanes)];
    }
    if (jc_program.checks != JC_CHECKS_OFF)
        jc_race_release(jc_self);
    jc_self->has_progressed = true;
    end_if_complete(state, barrier, threads);
    return true;
}

void jc_ptx_barrier_arrive(uint32_t name, uint32_t threads)
{
    arrive(name, threads, false, false, JC_CALLER);
}

unsigned jc_ptx_barrier(uint32_t name, uint32_t threads, bool vote, enum jc_barrier_result result)
{
    if (name == 0 && threads == 0)
        return (unsigned)jc_barrier_vote(ANY_STATEMENT, vote, result);

    struct jc_ptx_block *state = jc_ptx_block();
    unsigned warp = jc_self->thread->number / JC_WARP_SIZE;
    const uint64_t *unused;

    if (arrive(name, threads, vote, true, JC_CALLER)) {
        while (state->barriers[name].waiting >> warp & 1) {
            jc_block_poll(&state->barriers[name], false, JC_CALLER);
            /* The last of the block's other warps may have ended. */
            if (!threads && state->barriers[name].waiting >> warp & 1)
                end_if_complete(state, &state->barriers[name], threads);
        }
        if (jc_program.checks != JC_CHECKS_OFF)
            jc_race_order_warps(jc_self, warp, warp + 1);
    }
    jc_block_meet(~0U, 0, JC_CALLER, &unused);

    const struct jc_named_barrier *outcome = &state->outcomes[warp];
    if (result == JC_BARRIER_COUNT)
        return outcome->votes;
    return result == JC_BARRIER_AND ? outcome->votes == outcome->voters : outcome->votes > 0;
}
