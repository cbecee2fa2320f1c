/* Atomic functions, fences and clocks. */
#include "cpu/executor/atomic.h"

#include "cpu/check/access.h"
#include "cpu/check/harmless.h"
#include "cpu/check/race.h"
#include "cpu/executor/block.h"
#include "cpu/executor/output.h"
#include "cpu/util.h"

#include <string.h>

#define ORDER __ATOMIC_SEQ_CST

static inline uint64_t add_floats(uint64_t old, uint64_t value, size_t size)
{
    union {
        uint64_t bits64;
        uint32_t bits32;
        double wide;
        float narrow;
    } left = {old}, right = {value};

    if (size == sizeof(double)) {
        left.wide += right.wide;
        return left.bits64;
    }
    left.narrow += right.narrow;
    return left.bits32;
}

static inline uint64_t combine(uint64_t old, uint64_t value, enum jc_atomic_operation operation,
                               size_t size)
{
    uint64_t sign = 1ULL << (8 * size - 1);

    switch (operation) {
    case JC_ATOMIC_ADD:
        return old + value;
    case JC_ATOMIC_ADD_FLOAT:
        return add_floats(old, value, size);
    case JC_ATOMIC_INCREMENT:
        return old >= value ? 0 : old + 1;
    case JC_ATOMIC_DECREMENT:
        return old == 0 || old > value ? value : old - 1;
    case JC_ATOMIC_MIN:
        return value < old ? value : old;
    case JC_ATOMIC_MAX:
        return value > old ? value : old;
    case JC_ATOMIC_MIN_SIGNED:
        return (value ^ sign) < (old ^ sign) ? value : old;
    case JC_ATOMIC_MAX_SIGNED:
        return (value ^ sign) > (old ^ sign) ? value : old;
    case JC_ATOMIC_AND:
        return old & value;
    case JC_ATOMIC_OR:
        return old | value;
    case JC_ATOMIC_XOR:
        return old ^ value;
    default:
        return value;
    }
}

uint32_t jc_atomic_combine32(uint32_t old, uint32_t value, enum jc_atomic_operation operation)
{
    return (uint32_t)combine(old, value, operation, sizeof old);
}

static inline void before_atomic(void *address, size_t size, enum jc_atomic_operation operation,
                                 const void *site)
{
    struct jc_block *block = jc_self;
    bool acquires = !(operation & JC_ATOMIC_BY_RESULT);

    if (!block)
        return;
    operation &= ~JC_ATOMIC_BY_RESULT;
    jc_output_keep_order();
    if (jc_program.checks == JC_CHECKS_OFF)
        return;
    jc_access_check_alignment(address, size);
    jc_block_know_thread(block);
    block->checks.peek = 0;
    /* Locks are given back by exchange; a counter is no lock without a fence. */
    if (operation == JC_ATOMIC_EXCHANGE) {
        jc_race_release(block);
        jc_access_check(address, size, true, JC_MANNER_ATOMIC, site);
    } else {
        jc_access_check_update(
            address, size, operation <= JC_ATOMIC_DECREMENT ? JC_MANNER_COUNTING : JC_MANNER_ATOMIC,
            site);
    }
    if (acquires)
        jc_race_acquire(block);
}

void jc_atomic_prepare(void *address, size_t size, enum jc_atomic_operation operation,
                       const void *site)
{
    before_atomic(address, size, operation, site);
}

#define DEFINE_ATOMIC(name, Type)                                                                  \
    Type name(void *address, Type value, enum jc_atomic_operation operation)                       \
    {                                                                                              \
        Type old, new;                                                                             \
                                                                                                   \
        before_atomic(address, sizeof old, operation, JC_CALLER);                                  \
        operation &= ~JC_ATOMIC_BY_RESULT;                                                         \
        old = __atomic_load_n((Type *)address, ORDER);                                             \
        do                                                                                         \
            new = (Type)combine(old, value, operation, sizeof old);                                \
        while (new != old &&                                                                       \
               !__atomic_compare_exchange_n((Type *)address, &old, new, true, ORDER, ORDER));      \
        jc_block_poll(address, new != old, JC_CALLER);                                             \
        return old;                                                                                \
    }

DEFINE_ATOMIC(jc_atomic32, uint32_t)
DEFINE_ATOMIC(jc_atomic64, uint64_t)

void jc_atomic_drops_result(bool does)
{
    if (jc_self)
        jc_self->positions[jc_block_thread_number()].drops_result = does;
}

uint64_t jc_atomic_result(uint64_t old)
{
    if (jc_self && jc_program.has_debug_code &&
        jc_self->positions[jc_block_thread_number()].drops_result)
        return old;
    if (jc_self && jc_self->checks.peek)
        jc_harmless_add_peek(jc_self->checks.peek);
    if (jc_self && jc_one_thread && jc_program.checks != JC_CHECKS_OFF)
        jc_race_acquire(jc_self);
    return old;
}

uint64_t jc_atomic_swap_if(void *address, uint64_t expected, uint64_t value, size_t size)
{
    uint64_t old, all_bits = ~0ULL >> (64 - 8 * size);

    before_atomic(address, size, JC_ATOMIC_EXCHANGE, JC_CALLER);
    if (size == sizeof(uint16_t))
        old = __sync_val_compare_and_swap((uint16_t *)address, (uint16_t)expected, (uint16_t)value);
    else if (size == sizeof(uint32_t))
        old = __sync_val_compare_and_swap((uint32_t *)address, (uint32_t)expected, (uint32_t)value);
    else
        old = __sync_val_compare_and_swap((uint64_t *)address, expected, value);
    jc_block_poll(address, old == (expected & all_bits) && old != (value & all_bits), JC_CALLER);
    return old;
}

void jc_atomic_fence(bool acquires, const void *site)
{
    __atomic_thread_fence(ORDER);
    if (!jc_self)
        return;
    jc_output_keep_order();
    if (jc_program.checks != JC_CHECKS_OFF) {
        jc_block_know_thread(jc_self);
        jc_race_fence(jc_self, acquires);
    }
    if (jc_self->checks.ranges.footprint && !jc_self->checks.ranges.footprint->signals)
        jc_self->checks.ranges.footprint->signals = true;
    jc_block_poll(NULL, false, site);
}

void jc_fence(void)
{
    jc_atomic_fence(true, JC_CALLER);
}

void jc_signal_host(void)
{
    if (jc_self && jc_self->checks.ranges.footprint)
        jc_self->checks.ranges.footprint->signals_host = true;
}

/* Sleeping would hold up the whole block, so the thread only gives way. */
void jc_sleep(unsigned nanoseconds)
{
    (void)nanoseconds;
    jc_block_poll(NULL, false, JC_CALLER);
}

/* The device's clock rate is 1 GHz. */
long long jc_clock(void)
{
    if (jc_self)
        jc_self->has_progressed = true;
    return jc_nanoseconds();
}
