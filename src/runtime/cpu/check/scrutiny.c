/* Chooses what a default run looks at closely. It counts and never times, so runs agree. */
#include "cpu/check/scrutiny.h"

#include "cpu/check/windows.h"
#include "cpu/memory/arena.h"

#include <limits.h>
#include <stdatomic.h>
#include <string.h>

enum {
    PLACE_BITS = 9,
    LAUNCHES_ALWAYS_PICKED = 4,
    /* A launch's sample has about so many threads, in so many blocks. */
    SAMPLED_THREADS = 4096,
    FEWEST_BLOCKS = 4,
    MOST_BLOCKS = 64,
    SAMPLED_READS = 16384,
    SAMPLED_WRITES = 8192,
    /* Memory that threads race on is followed in every block, so that all of them lose updates. */
    CONTENDED_ACCESSES = 1 << 22,
};

__thread size_t jc_quick_bytes[2];
__thread struct jc_window jc_windows[JC_WINDOW_COUNT];

/* Places that share an entry take it from each other, and are only picked more often for that. */
static struct {
    _Atomic uint64_t place, count;
} places[1 << PLACE_BITS];

static struct {
    uint64_t block_count, width, sampled;
    atomic_bool has_contention; /* so a window may show memory that is no longer plain */
    atomic_long contended_left;
} grid;

bool jc_scrutiny_picks(uint64_t place, unsigned always)
{
    size_t slot = place * 0x9E3779B97F4A7C15U >> (64 - PLACE_BITS);

    if (jc_program.checks != JC_CHECKS_DEFAULT)
        return jc_program.checks == JC_CHECKS_ALL;
    if (places[slot].place != place) {
        places[slot].place = place;
        places[slot].count = 0;
    }

    uint64_t count = ++places[slot].count;
    return count <= always || (count & (count - 1)) == 0;
}

void jc_scrutiny_forget_places(void)
{
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        atomic_store_explicit(&places[i].count, 0, memory_order_relaxed);
}

double jc_scrutiny_begin_grid(const struct jc_launch *launch)
{
    uint64_t wanted = SAMPLED_THREADS / jc_launch_block_threads(launch);

    wanted = wanted < FEWEST_BLOCKS ? FEWEST_BLOCKS : wanted > MOST_BLOCKS ? MOST_BLOCKS : wanted;
    grid.block_count = jc_launch_blocks(launch);
    grid.width = launch->shape.grid.x;
    grid.sampled = wanted < grid.block_count ? wanted : grid.block_count;
    grid.has_contention = false;
    grid.contended_left = CONTENDED_ACCESSES;
    if (!jc_scrutiny_picks(jc_stack_hash(&launch->stack) ^ (uintptr_t)launch->kernel,
                           LAUNCHES_ALWAYS_PICKED))
        grid.sampled = 0;
    return jc_program.checks == JC_CHECKS_ALL ? 1 : (double)grid.sampled / (double)grid.block_count;
}

/* Neighbours at the start, both sides of the first row's end, the middle, and the last edge. */
static bool is_sampled(uint64_t number)
{
    uint64_t at_end = grid.sampled / 4;

    return grid.sampled &&
           (number < grid.sampled - at_end || number >= grid.block_count - at_end ||
            number == grid.block_count / 2 || number + 1 == grid.width || number == grid.width);
}

void jc_scrutiny_slow_down(bool is_write)
{
    if (jc_quick_bytes[is_write])
        memset(jc_windows, 0, sizeof jc_windows);
    jc_quick_bytes[is_write] = 0;
}

void jc_scrutiny_follow(struct jc_allocation *allocation)
{
    allocation->is_contended = true;
    jc_allocation_watch(allocation);
    grid.has_contention = true;
}

void jc_scrutiny_begin_block(struct jc_block *block)
{
    struct jc_block_checks *checks = &block->checks;
    bool is_complete = jc_program.checks == JC_CHECKS_ALL;

    checks->is_sampled = is_complete || is_sampled(block->number);
    for (int is_write = 0; is_write < 2; is_write++) {
        uint64_t share = is_write ? SAMPLED_WRITES : SAMPLED_READS;

        checks->sample_left[is_write] = is_complete          ? LONG_MAX
                                        : checks->is_sampled ? (long)(share / grid.sampled)
                                                             : 0;
        if (checks->is_sampled || grid.has_contention)
            jc_scrutiny_slow_down(is_write);
        if (!checks->is_sampled)
            jc_quick_bytes[is_write] = jc_arena.size;
    }
}

void jc_scrutiny_end_blocks(void)
{
    jc_quick_bytes[0] = jc_quick_bytes[1] = 0;
    memset(jc_windows, 0, sizeof jc_windows);
}

bool jc_scrutiny_admits(struct jc_block *block, const struct jc_allocation *allocation,
                        bool is_write)
{
    long *left = &block->checks.sample_left[is_write];

    if (*left == 0)
        return allocation->is_contended && grid.contended_left > 0 && grid.contended_left-- > 0;
    /* Where a thread holds a value that was never written, every access has to be seen. */
    if (--*left == 0 && !block->checks.taint_count)
        jc_quick_bytes[is_write] = jc_arena.size;
    return true;
}
