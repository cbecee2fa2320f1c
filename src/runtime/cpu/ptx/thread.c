/* A thread's special registers, and what it keeps from one asm statement to the next. */
#include "cpu/ptx/thread.h"

#include "cpu/check/race.h"
#include "cpu/hardware.h"
#include "cpu/util.h"

#include <string.h>

/* A GPU hands shared memory out in such units. */
enum { SHARED_UNIT = 128 };

struct jc_ptx_block *jc_ptx_block(void)
{
    struct jc_block *block = jc_self;

    jc_block_know_thread(block);
    if (!block->ptx)
        block->ptx = jc_calloc(1, sizeof *block->ptx);
    if (!block->at_thread_end) {
        block->at_thread_end = jc_ptx_finish_copies;
        memset(block->ptx->barriers, 0, sizeof block->ptx->barriers);
        for (unsigned i = 0; i < block->thread_count; i++)
            block->ptx->copies[i].count = 0;
    }
    return block->ptx;
}

static jc_uint128 *kept(unsigned slot)
{
    struct jc_ptx_block *state = jc_self->ptx ? jc_self->ptx : jc_ptx_block();

    for (; state->slot_count <= slot; state->slot_count++) {
        state->slots = jc_grow(state->slots, state->slot_count, sizeof *state->slots);
        state->slots[state->slot_count] = NULL;
    }
    if (!state->slots[slot])
        state->slots[slot] = jc_calloc(JC_BLOCK_THREADS, sizeof(jc_uint128));
    return &state->slots[slot][jc_block_thread_number()];
}

void jc_ptx_keep(unsigned slot, jc_uint128 value)
{
    *kept(slot) = value;
}

jc_uint128 jc_ptx_recall(unsigned slot)
{
    return *kept(slot);
}

uint64_t jc_ptx_special(enum jc_ptx_register name)
{
    const struct jc_launch *launch = jc_self->launch;

    switch (name) {
    case JC_PTX_warpid:
        return jc_block_thread_number() / JC_WARP_SIZE;
    case JC_PTX_nwarpid:
        return (uint64_t)jc_hardware()->maxThreadsPerMultiProcessor / JC_WARP_SIZE;
    case JC_PTX_smid:
        return jc_self->number % (uint64_t)jc_hardware()->multiProcessorCount;
    case JC_PTX_nsmid:
        return (uint64_t)jc_hardware()->multiProcessorCount;
    case JC_PTX_gridid:
        /* It need only tell one launch from another. */
        return jc_race_blocks_so_far();
    case JC_PTX_dynamic_smem_size:
        return launch->shape.dynamic_shared;
    default:
        return jc_round_up(launch->kernel->static_shared + launch->shape.dynamic_shared,
                           SHARED_UNIT);
    }
}

void jc_ptx_exit(void)
{
    jc_block_end_thread();
}

/* `limits` has the last lane of a segment in its low byte, and the segments' mask in the next. */
int jc_ptx_source_lane(enum jc_shuffle_mode mode, uint32_t operand, uint32_t limits)
{
    int lane = (int)jc_lane(), step = (int)(operand % JC_WARP_SIZE);
    int segment = (int)((limits >> 8) % JC_WARP_SIZE), first = lane & segment;
    int bound = first | ((int)(limits % JC_WARP_SIZE) & ~segment);

    if (mode == JC_SHUFFLE_UP)
        return lane - step >= bound ? lane - step : -1;

    int source = mode == JC_SHUFFLE_DOWN  ? lane + step
                 : mode == JC_SHUFFLE_XOR ? lane ^ step
                                          : first | (step & ~segment);
    return source <= bound ? source : -1;
}
