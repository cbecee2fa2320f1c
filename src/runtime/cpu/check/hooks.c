/* The calls that -fsanitize=thread puts before each access. They pass the common cases quickly. */
#include "cpu/check/access.h"
#include "cpu/check/race.h"
#include "cpu/executor/output.h"
#include "cpu/memory/arena.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

ALWAYS_INLINE bool is_on_own_stack(const struct jc_block *block, uintptr_t address)
{
    return (uintptr_t)block->thread->stack_top - address < block->stacks.size;
}

/* The compiler calls a hook for 16 bytes even where the type promises an alignment of only 8. */
ALWAYS_INLINE size_t alignment_of(size_t size)
{
    return size < 8 ? size : 8;
}

/* Whole words of shared memory that no other thread has a say in. */
ALWAYS_INLINE bool passes_in_shared(struct jc_block *block, uintptr_t address, size_t size,
                                    bool is_write, const void *site)
{
    const struct jc_region *region =
        &block->checks
             .shared[address - block->checks.shared[0].base >= block->checks.shared[0].size];
    size_t offset = address - region->base;

    if (size % 4 != 0 || offset >= region->size || region->uses[offset] != JC_BYTE_SHARED ||
        region->uses[offset + size - 1] != JC_BYTE_SHARED)
        return false;
    for (size_t word = 0; word < size / 4; word++)
        if (!jc_race_pass_quickly(block, region->cells + offset / 4 + word, is_write, site))
            return false;
    return true;
}

static __attribute__((noinline)) void check_closely(const void *address, size_t size, bool is_write,
                                                    const void *site)
{
    struct jc_block *block = jc_self;

    if ((uintptr_t)address & (alignment_of(size) - 1))
        jc_access_check_alignment(address, alignment_of(size));
    if (jc_program.checks == JC_CHECKS_OFF || is_on_own_stack(block, (uintptr_t)address))
        return;
    if (!passes_in_shared(block, (uintptr_t)address, size, is_write, site))
        jc_access_check(address, size, is_write, JC_MANNER_PLAIN, site);
}

/* A read of shared memory adds nothing if the word has just been read, as in most inner loops. */
ALWAYS_INLINE bool is_repeated_read(const struct jc_block *block, const struct jc_region *region,
                                    size_t offset, size_t size)
{
    const struct jc_cell *first = region->cells + offset / 4, *last = first + (size - 1) / 4;

    return jc_race_was_just_read(block, first) && (size <= 4 || jc_race_was_just_read(block, last));
}

ALWAYS_INLINE bool is_plainly_fine(const struct jc_block *block, uintptr_t address, size_t size,
                                   bool is_write)
{
    const struct jc_region *shared = block->checks.shared;

    if (!is_write && size >= 4 && address - shared[0].base < shared[0].size)
        return is_repeated_read(block, &shared[0], address - shared[0].base, size);

    const struct jc_allocation *allocation = jc_arena_find(address);
    if (JC_LIKELY(allocation))
        return address >= allocation->start &&
               address - allocation->start + size <= allocation->unwatched;
    return !is_write && size >= 4 && address - shared[1].base < shared[1].size &&
           is_repeated_read(block, &shared[1], address - shared[1].base, size);
}

ALWAYS_INLINE void check_plain(const void *address, size_t size, bool is_write, const void *site)
{
    const struct jc_block *block = jc_self;

    if (JC_UNLIKELY(!block))
        return;
    if (JC_UNLIKELY((uintptr_t)address % alignment_of(size) != 0 ||
                    !is_plainly_fine(block, (uintptr_t)address, size, is_write)))
        check_closely(address, size, is_write, site);
}

/* Code written for lockstep warps relies on every lane making one access before any makes the next.
 */
static void check_volatile(const void *address, size_t size, bool is_write, const void *site)
{
    struct jc_block *block = jc_self;

    if (!block)
        return;
    if ((uintptr_t)jc_block_stack_top(block) - (uintptr_t)address < block->stacks.size) {
        block->has_progressed |= is_write;
        return;
    }
    jc_block_converge(site);
    jc_block_poll(address, is_write, NULL);
    if (is_write)
        jc_output_keep_order();
    if (jc_program.checks == JC_CHECKS_OFF)
        return;
    if (is_write)
        jc_race_release(block);
    jc_access_check(address, size, is_write, JC_MANNER_VOLATILE, site);
    if (!is_write)
        jc_race_acquire(block);
}

#define DEFINE_HOOKS(size)                                                                         \
    void __tsan_read##size(void *address)                                                          \
    {                                                                                              \
        check_plain(address, size, false, JC_CALLER);                                              \
    }                                                                                              \
    void __tsan_write##size(void *address)                                                         \
    {                                                                                              \
        check_plain(address, size, true, JC_CALLER);                                               \
    }                                                                                              \
    void __tsan_volatile_read##size(void *address)                                                 \
    {                                                                                              \
        check_volatile(address, size, false, JC_CALLER);                                           \
    }                                                                                              \
    void __tsan_volatile_write##size(void *address)                                                \
    {                                                                                              \
        check_volatile(address, size, true, JC_CALLER);                                            \
    }

DEFINE_HOOKS(1)
DEFINE_HOOKS(2)
DEFINE_HOOKS(4)
DEFINE_HOOKS(8)
DEFINE_HOOKS(16)

static void check_range(const void *address, size_t size, bool is_write, const void *site)
{
    struct jc_block *block = jc_self;
    const struct jc_allocation *allocation = jc_arena_find((uintptr_t)address);

    if (!block ||
        (allocation && allocation->unwatched && jc_allocation_holds(allocation, address, size)))
        return;
    if (!block->thread || !is_on_own_stack(block, (uintptr_t)address))
        jc_access_check(address, size, is_write, JC_MANNER_PLAIN, site);
}

void __tsan_read_range(void *address, size_t size)
{
    check_range(address, size, false, JC_CALLER);
}

void __tsan_write_range(void *address, size_t size)
{
    check_range(address, size, true, JC_CALLER);
}

void __tsan_vptr_update(void **slot, void *value)
{
    (void)value;
    check_range(slot, sizeof *slot, true, JC_CALLER);
}

void __tsan_init(void) {}

/*
 * The compiler's own atomics, as in std::shared_ptr, turn into these. Host code that the device
 * pass could not drop mentions them, and so may a device function.
 */
#define ORDER __ATOMIC_SEQ_CST

#define DEFINE_UPDATE(bits, name, builtin)                                                         \
    uint##bits##_t __tsan_atomic##bits##_##name(uint##bits##_t *address, uint##bits##_t value)     \
    {                                                                                              \
        jc_access_check(address, sizeof value, true, JC_MANNER_ATOMIC, JC_CALLER);                 \
        return builtin(address, value, ORDER);                                                     \
    }

#define DEFINE_COMPARE(bits, name)                                                                 \
    bool __tsan_atomic##bits##_##name(uint##bits##_t *address, uint##bits##_t *expected,           \
                                      uint##bits##_t value)                                        \
    {                                                                                              \
        jc_fence();                                                                                \
        return __atomic_compare_exchange_n(address, expected, value, false, ORDER, ORDER);         \
    }

#define DEFINE_ATOMICS(bits)                                                                       \
    uint##bits##_t __tsan_atomic##bits##_load(const uint##bits##_t *address)                       \
    {                                                                                              \
        jc_fence();                                                                                \
        return __atomic_load_n(address, ORDER);                                                    \
    }                                                                                              \
    DEFINE_UPDATE(bits, store, __atomic_exchange_n)                                                \
    DEFINE_UPDATE(bits, exchange, __atomic_exchange_n)                                             \
    DEFINE_UPDATE(bits, fetch_add, __atomic_fetch_add)                                             \
    DEFINE_UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                             \
    DEFINE_UPDATE(bits, fetch_and, __atomic_fetch_and)                                             \
    DEFINE_UPDATE(bits, fetch_or, __atomic_fetch_or)                                               \
    DEFINE_UPDATE(bits, fetch_xor, __atomic_fetch_xor)                                             \
    DEFINE_COMPARE(bits, compare_exchange_strong)                                                  \
    DEFINE_COMPARE(bits, compare_exchange_weak)

DEFINE_ATOMICS(8)
DEFINE_ATOMICS(16)
DEFINE_ATOMICS(32)
DEFINE_ATOMICS(64)

void __tsan_atomic_thread_fence(void)
{
    jc_fence();
}

void __tsan_atomic_signal_fence(void) {}
