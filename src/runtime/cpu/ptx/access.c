/* The loads, stores and atomics of PTX that C++ has no words for. */
#include "cpu/check/access.h"

#include "cpu/executor/atomic.h"
#include "cpu/executor/block.h"
#include "cpu/include/jc/ptx.h"
#include "cpu/util.h"

#include <sched.h>

#define ORDER __ATOMIC_SEQ_CST

enum { LOCKS = 64 };

/* Not every processor moves 16 bytes at once, so all such accesses take a lock. */
static jc_uint128 swap_wide(char *address, bool compares, jc_uint128 expected,
                            const jc_uint128 *value)
{
    static struct {
        _Alignas(64) bool is_held;
    } locks[LOCKS];
    bool *lock = &locks[(uintptr_t)address / sizeof(jc_uint128) % LOCKS].is_held;

    /* A bad address must fault before the lock is taken. */
    if (value)
        __atomic_fetch_or(address, 0, ORDER);
    else
        (void)*(volatile char *)address;
    while (__atomic_test_and_set(lock, ORDER))
        sched_yield();

    jc_uint128 old = *(jc_uint128 *)address;
    if (value && (!compares || old == expected))
        *(jc_uint128 *)address = *value;
    __atomic_clear(lock, ORDER);
    return old;
}

static jc_uint128 load(char *address, size_t size)
{
    switch (size) {
    case 1:
        return __atomic_load_n((uint8_t *)address, ORDER);
    case 2:
        return __atomic_load_n((uint16_t *)address, ORDER);
    case 4:
        return __atomic_load_n((uint32_t *)address, ORDER);
    case 8:
        return __atomic_load_n((uint64_t *)address, ORDER);
    default:
        return swap_wide(address, false, 0, NULL);
    }
}

jc_uint128 jc_ptx_load(char *address, size_t size)
{
    jc_access_volatile(jc_ptx_aligned(address, size), size, false, JC_CALLER);
    return load(address, size);
}

void jc_ptx_store(char *address, size_t size, jc_uint128 value)
{
    jc_access_volatile(jc_ptx_aligned(address, size), size, true, JC_CALLER);
    if (size == 1)
        __atomic_store_n((uint8_t *)address, (uint8_t)value, ORDER);
    else if (size == 2)
        __atomic_store_n((uint16_t *)address, (uint16_t)value, ORDER);
    else if (size == 4)
        __atomic_store_n((uint32_t *)address, (uint32_t)value, ORDER);
    else if (size == 8)
        __atomic_store_n((uint64_t *)address, (uint64_t)value, ORDER);
    else
        swap_wide(address, false, 0, &value);
}

jc_uint128 jc_ptx_swap128(char *address, bool compares, jc_uint128 expected, jc_uint128 value)
{
    jc_atomic_prepare(jc_ptx_aligned(address, sizeof value), sizeof value, JC_ATOMIC_EXCHANGE,
                      JC_CALLER);

    jc_uint128 old = swap_wide(address, compares, expected, &value);
    jc_block_poll(address, old != value && (!compares || old == expected), JC_CALLER);
    return old;
}

static bool replace(char *address, size_t size, uint32_t old, uint32_t new)
{
    return size == 2
               ? __sync_bool_compare_and_swap((uint16_t *)address, (uint16_t)old, (uint16_t) new)
               : __sync_bool_compare_and_swap((uint32_t *)address, old, new);
}

jc_uint128 jc_ptx_update_reals(enum jc_ptx_operation operation, enum jc_ptx_type type, size_t size,
                               size_t count, char *address, jc_uint128 values)
{
    jc_uint128 olds = 0;
    bool has_changed = false;

    jc_atomic_prepare(jc_ptx_aligned(address, size * count), size * count,
                      operation == JC_PTX_add ? JC_ATOMIC_ADD_FLOAT : JC_ATOMIC_MAX, JC_CALLER);
    for (size_t at = 0; at < size * count; at += size) {
        uint32_t old, new;

        do {
            old = (uint32_t)load(address + at, size);
            new = (uint32_t)jc_ptx_real(operation, type, 0, old, (uint32_t)(values >> 8 * at), 0);
        } while (!replace(address + at, size, old, new));
        olds |= (jc_uint128)old << 8 * at;
        has_changed |= new != old;
    }
    jc_block_poll(address, has_changed, JC_CALLER);
    return olds;
}

void jc_ptx_fence(bool reaches_host, bool acquires)
{
    if (reaches_host)
        jc_signal_host();
    jc_atomic_fence(acquires, JC_CALLER);
}

long long jc_ptx_timer(void)
{
    jc_self->has_read_timer = true;
    return jc_nanoseconds();
}
