/* The warp functions, each one meeting of the lanes that its mask names. */
#include "cpu/check/taint.h"
#include "cpu/executor/atomic.h"
#include "cpu/executor/block.h"
#include "cpu/util.h"

#include <string.h>

void jc_warp_sync(unsigned mask)
{
    const uint64_t *values;

    jc_block_meet(mask, 0, JC_CALLER, &values);
}

unsigned jc_active_mask(void)
{
    return jc_block_converge(JC_CALLER);
}

static unsigned lanes_with(unsigned lanes, const uint64_t *values, uint64_t value)
{
    unsigned found = 0;

    for (unsigned lane = 0; lane < JC_WARP_SIZE; lane++)
        found |= (unsigned)(values[lane] == value) << lane;
    return found & lanes;
}

/* The first lane of a meeting counts for all. */
unsigned jc_met_ballot(void)
{
    const uint64_t *values;
    unsigned lanes = jc_block_met(&values);

    if (!jc_self)
        return lanes_with(lanes, values, 1);

    struct jc_warp *warp = jc_block_warp(jc_self);
    if (warp->voters != lanes) {
        warp->voters = lanes;
        warp->votes = lanes_with(lanes, values, 1);
    }
    return warp->votes;
}

unsigned jc_ballot(unsigned mask, int predicate)
{
    const uint64_t *values;

    jc_block_meet(mask, predicate != 0, JC_CALLER, &values);
    return jc_met_ballot();
}

unsigned jc_match_any(unsigned mask, uint64_t value)
{
    const uint64_t *values;
    unsigned lanes = jc_block_meet(mask, value, JC_CALLER, &values);

    return lanes_with(lanes, values, value);
}

unsigned jc_match_all(unsigned mask, uint64_t value, int *all)
{
    const uint64_t *values;
    unsigned lanes = jc_block_meet(mask, value, JC_CALLER, &values);

    *all = lanes_with(lanes, values, value) == lanes;
    return *all ? lanes : 0;
}

/* A lane whose source lies outside its segment of `width` lanes reads its own value. */
static unsigned source_lane(unsigned lane, enum jc_shuffle_mode mode, unsigned operand,
                            unsigned width)
{
    unsigned segment = (JC_WARP_SIZE - width) % JC_WARP_SIZE;
    unsigned first = lane & segment, last = first | (~segment % JC_WARP_SIZE);

    operand %= JC_WARP_SIZE;
    switch (mode) {
    case JC_SHUFFLE_INDEX:
        return first | (operand & ~segment);
    case JC_SHUFFLE_UP:
        return lane >= first + operand ? lane - operand : lane;
    case JC_SHUFFLE_DOWN:
        return lane + operand <= last ? lane + operand : lane;
    default:
        return (lane ^ operand) <= last ? lane ^ operand : lane;
    }
}

uint64_t jc_met_shuffle(enum jc_shuffle_mode mode, int operand, int width)
{
    struct jc_block *block = jc_self;
    const uint64_t *values;
    unsigned lanes = jc_block_met(&values), lane = block ? block->thread->number % JC_WARP_SIZE : 0;
    unsigned source = source_lane(lane, mode, (unsigned)operand, (unsigned)width);

    if (!(lanes >> source & 1))
        return 0;

    uint64_t value = values[source];
    if (block && JC_UNLIKELY(block->checks.taint_count))
        jc_taint_pass_on(block, &jc_block_warp(block)->threads[source]);
    return value;
}

uint64_t jc_shuffle(unsigned mask, uint64_t value, enum jc_shuffle_mode mode, int operand,
                    int width)
{
    const uint64_t *values;

    jc_block_meet(mask, value, JC_CALLER, &values);
    return jc_met_shuffle(mode, operand, width);
}

uint32_t jc_warp_reduce(unsigned mask, uint32_t value, enum jc_atomic_operation operation)
{
    const uint64_t *values;
    unsigned others = jc_block_meet(mask, value, JC_CALLER, &values) & ~(1U << jc_lane());

    for (; others; others &= others - 1)
        value = jc_atomic_combine32(value, (uint32_t)values[__builtin_ctz(others)], operation);
    return value;
}

unsigned jc_warp_gather(unsigned mask, const void *mine, size_t size, void *all)
{
    bool fits = size <= sizeof(uint64_t);
    uint64_t offer = (uintptr_t)mine;
    const uint64_t *values;

    if (fits)
        memcpy(&offer, mine, size);

    unsigned lanes = jc_block_meet(mask, offer, JC_CALLER, &values);
    for (unsigned rest = lanes; rest; rest &= rest - 1) {
        size_t lane = (size_t)__builtin_ctz(rest);

        memcpy((char *)all + lane * size,
               fits ? &values[lane] : (const void *)(uintptr_t)values[lane], size);
    }
    /* Nobody may go on and change its bytes while others still read them. */
    if (!fits)
        jc_block_meet(mask, 0, JC_CALLER, &values);
    return lanes;
}

void jc_warps_gather(unsigned count, const void *mine, size_t size, void *all)
{
    struct jc_block *block = jc_self;

    jc_warp_sync(~0U);

    unsigned number = block->thread->number, threads = count * JC_WARP_SIZE;
    unsigned first = number / threads * threads;
    jc_block_warp(block)->offered[number % JC_WARP_SIZE] = (uintptr_t)mine;
    jc_warps_barrier(count);
    for (unsigned i = first; i < first + threads && i < block->thread_count; i++) {
        const struct jc_warp *warp = &block->warps[i / JC_WARP_SIZE];

        if (warp->live >> i % JC_WARP_SIZE & 1)
            memcpy((char *)all + (i - first) * size,
                   (const void *)(uintptr_t)warp->offered[i % JC_WARP_SIZE], size);
    }
    jc_warps_barrier(count);
}
