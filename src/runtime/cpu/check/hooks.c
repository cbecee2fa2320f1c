/* The calls that -fsanitize=thread puts before each access. They pass the common cases quickly. */
#include "cpu/check/access.h"
#include "cpu/check/quick.h"
#include "cpu/check/race.h"
#include "cpu/check/windows.h"
#include "cpu/executor/output.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

ALWAYS_INLINE uintptr_t own_stack_top(const struct jc_block *block)
{
    return (uintptr_t)(jc_one_thread ? block->thread->stack_top : block->first_stack);
}

ALWAYS_INLINE bool is_on_own_stack(const struct jc_block *block, uintptr_t address)
{
    return own_stack_top(block) - address < block->stacks.size;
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
                                                    const void *site, struct jc_window *window)
{
    struct jc_block *block = jc_self;

    if ((uintptr_t)address & (alignment_of(size) - 1))
        jc_access_check_alignment(address, alignment_of(size));
    if (jc_program.checks == JC_CHECKS_OFF)
        return;
    if (is_on_own_stack(block, (uintptr_t)address)) {
        if (window)
            *window = (struct jc_window){own_stack_top(block) - block->stacks.size,
                                         block->stacks.size / alignment_of(size)};
        return;
    }
    jc_block_know_thread(block);
    if (!passes_in_shared(block, (uintptr_t)address, size, is_write, site))
        jc_access_check(address, size, is_write, JC_MANNER_PLAIN, site);
}

/* Most accesses to shared memory are of one word, for which this is much shorter. */
#define DEFINE_WORD_CHECK(name, is_write)                                                          \
    static __attribute__((noinline)) void name(const void *address, const void *site)              \
    {                                                                                              \
        if (!jc_one_thread || !passes_in_shared(jc_self, (uintptr_t)address, 4, is_write, site))   \
            check_closely(address, 4, is_write, site, NULL);                                       \
    }

DEFINE_WORD_CHECK(check_word_read, false)
DEFINE_WORD_CHECK(check_word_write, true)

/* A read of shared memory adds nothing if the word has just been read, as in most inner loops. */
ALWAYS_INLINE bool is_repeated_read(const struct jc_block *block, const struct jc_region *region,
                                    size_t offset, size_t size)
{
    const struct jc_cell *first = region->cells + offset / 4, *last = first + (size - 1) / 4;

    return jc_race_was_just_read(block, first) && (size <= 4 || jc_race_was_just_read(block, last));
}

/* If so, the window is opened on that part. */
ALWAYS_INLINE bool is_plain(const struct jc_allocation *allocation, uintptr_t address, size_t size,
                            struct jc_window *window)
{
    if (JC_UNLIKELY(address - allocation->plain_start >= allocation->plain_size))
        return false;
    if (window)
        *window = (struct jc_window){jc_round_up(allocation->plain_start, alignment_of(size)),
                                     allocation->plain_size / alignment_of(size)};
    return true;
}

ALWAYS_INLINE bool is_repeated_in(const struct jc_block *block, const struct jc_region *region,
                                  uintptr_t address, size_t size)
{
    return address - region->base < region->size &&
           is_repeated_read(block, region, address - region->base, size);
}

/* `window` is NULL for code that has none. */
ALWAYS_INLINE void check_plain(const void *address, size_t size, bool is_write, const void *site,
                               struct jc_window *window)
{
    const struct jc_block *block = jc_self;
    uintptr_t at = (uintptr_t)address;
    /* Code without windows is that which uses shared memory. */
    bool may_repeat = !window && !is_write && size >= 4;
    bool is_fine;

    if (JC_UNLIKELY(!block))
        return;

    const struct jc_region *shared = block->checks.shared;
    const struct jc_allocation *allocation;
    if (JC_UNLIKELY(at % alignment_of(size) != 0))
        is_fine = false;
    else if (may_repeat && JC_LIKELY(at - shared[0].base < shared[0].size))
        is_fine = is_repeated_read(block, &shared[0], at - shared[0].base, size);
    else if (JC_LIKELY(allocation = jc_quick_allocation(at, is_write)))
        is_fine =
            is_plain(allocation, at, size, window) || jc_quick_is_written(allocation, at, size);
    else
        is_fine = !is_write && size >= 4 &&
                  (is_repeated_in(block, &shared[1], at, size) ||
                   (window && is_repeated_in(block, &shared[0], at, size)));
    if (JC_LIKELY(is_fine))
        return;
    if (size == 4 && at % 4 == 0 && !window)
        (is_write ? check_word_write : check_word_read)(address, site);
    else
        check_closely(address, size, is_write, site, window);
}

/* Code written for lockstep warps relies on every lane making one access before any makes the next.
 */
void jc_access_volatile(const void *address, size_t size, bool is_write, const void *site)
{
    struct jc_block *block = jc_self;

    if (!block)
        return;
    if (is_on_own_stack(block, (uintptr_t)address)) {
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
        check_plain(address, size, false, JC_CALLER, NULL);                                        \
    }                                                                                              \
    void __tsan_write##size(void *address)                                                         \
    {                                                                                              \
        check_plain(address, size, true, JC_CALLER, NULL);                                         \
    }                                                                                              \
    void jc_check_read##size(void *address, unsigned window, const void *site)                     \
    {                                                                                              \
        check_plain(address, size, false, site, &jc_windows[window]);                              \
    }                                                                                              \
    void jc_check_write##size(void *address, unsigned window, const void *site)                    \
    {                                                                                              \
        check_plain(address, size, true, site, &jc_windows[window]);                               \
    }                                                                                              \
    void __tsan_volatile_read##size(void *address)                                                 \
    {                                                                                              \
        jc_access_volatile(address, size, false, JC_CALLER);                                       \
    }                                                                                              \
    void __tsan_volatile_write##size(void *address)                                                \
    {                                                                                              \
        jc_access_volatile(address, size, true, JC_CALLER);                                        \
    }

DEFINE_HOOKS(1)
DEFINE_HOOKS(2)
DEFINE_HOOKS(4)
DEFINE_HOOKS(8)
DEFINE_HOOKS(16)

static void check_range(const void *address, size_t size, bool is_write, const void *site)
{
    struct jc_block *block = jc_self;

    if (!block || jc_quick_passes(address, size, is_write))
        return;
    if (!is_on_own_stack(block, (uintptr_t)address))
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
