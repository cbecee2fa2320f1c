/* Finds two accesses to one byte, at least one of them a write, that nothing puts in order. */
#include "cpu/check/race.h"

#include "cpu/check/rivals.h"
#include "cpu/check/shadow.h"

#include <string.h>

enum { CLOCK_BITS = 32, REMEMBERED_BLOCKS = 1 << 20 };

/* Blocks are numbered across all launches, from 1. When the numbers run out, checking ends. */
static uint64_t first_serial = 1, next_serial = 1;

/* For each recent block, the stamp of its last release. Blocks that share an entry hide races. */
static uint64_t last_release[REMEMBERED_BLOCKS];

static uint32_t clock_of(uint64_t stamp)
{
    return (uint32_t)stamp;
}

static uint64_t serial_of(uint64_t stamp)
{
    return stamp >> CLOCK_BITS;
}

/* Returns a clock value later than that of every access so far. It stops at the top. */
static uint32_t tick(struct jc_block *block)
{
    block->checks.stamp += clock_of(block->checks.stamp) != UINT32_MAX;
    return clock_of(block->checks.stamp);
}

bool jc_race_has_run_out(const struct jc_block *block)
{
    return next_serial > UINT32_MAX || clock_of(block->checks.stamp) == UINT32_MAX;
}

uint64_t jc_race_blocks_so_far(void)
{
    return next_serial - 1;
}

uint64_t jc_race_block_of(const struct jc_visit *visit)
{
    return serial_of(visit->stamp) - first_serial;
}

void jc_race_begin_grid(uint64_t block_count)
{
    first_serial = next_serial;
    next_serial += next_serial > UINT32_MAX ? 0 : block_count;
}

void jc_race_begin_block(struct jc_block *block)
{
    struct jc_block_checks *checks = &block->checks;

    checks->barrier_stamp = checks->stamp = (first_serial + block->number) << CLOCK_BITS;
    checks->has_acquired = checks->has_recorded_global = false;
    checks->just_fenced = checks->reads.thread = NULL;
    memset(checks->warps, 0, block->warp_count * sizeof *checks->warps);
}

void jc_race_order_block(struct jc_block *block)
{
    tick(block);
    block->checks.barrier_stamp = block->checks.stamp;
}

void jc_race_order_warps(struct jc_block *block, unsigned first, unsigned end)
{
    uint32_t now = tick(block);

    for (struct jc_warp_order *warp = &block->checks.warps[first]; first < end; first++, warp++)
        warp->synchronized = warp->released = warp->acquired = now;
}

/* Each lane of a meeting learns all that any of them knew. */
void jc_race_order_lanes(struct jc_block *block, unsigned warp, unsigned lanes)
{
    struct jc_warp_order *order = &block->checks.warps[warp];
    uint32_t(*pairs)[JC_WARP_SIZE] = block->checks.pairs[warp];
    uint32_t now = tick(block), known[JC_WARP_SIZE] = {0};

    if (!(block->warps[warp].live & ~lanes)) {
        order->synchronized = now;
        return;
    }
    if (!order->has_pairs)
        memset(pairs, 0, sizeof block->checks.pairs[warp]);
    order->has_pairs = true;
    for (unsigned rest = lanes; rest; rest &= rest - 1) {
        const uint32_t *row = pairs[__builtin_ctz(rest)];

        for (unsigned other = 0; other < JC_WARP_SIZE; other++)
            known[other] = row[other] > known[other] ? row[other] : known[other];
        known[__builtin_ctz(rest)] = now;
    }
    for (unsigned rest = lanes; rest; rest &= rest - 1)
        memcpy(pairs[__builtin_ctz(rest)], known, sizeof known);
}

static struct jc_warp_order *running_warp(struct jc_block *block)
{
    return &block->checks.warps[block->thread->number / JC_WARP_SIZE];
}

void jc_race_release(struct jc_block *block)
{
    running_warp(block)->released = tick(block);
    if (block->checks.has_recorded_global)
        last_release[serial_of(block->checks.stamp) % REMEMBERED_BLOCKS] = block->checks.stamp;
}

void jc_race_acquire(struct jc_block *block)
{
    running_warp(block)->acquired = clock_of(block->checks.stamp) + 1;
    block->checks.has_acquired = true;
}

void jc_race_fence(struct jc_block *block, bool acquires)
{
    jc_race_release(block);
    if (acquires)
        jc_race_acquire(block);
    block->checks.just_fenced = block->thread;
}

static bool is_ordered_in_block(struct jc_block *block, const struct jc_visit *earlier)
{
    unsigned me = block->thread->number, other = earlier->thread;
    const struct jc_warp_order *mine = running_warp(block);
    uint32_t then = clock_of(earlier->stamp);

    if (jc_race_is_pending(block, earlier))
        return false;
    if (other == me || earlier->stamp < block->checks.barrier_stamp)
        return true;
    if (other / JC_WARP_SIZE == me / JC_WARP_SIZE &&
        (then < mine->synchronized ||
         (mine->has_pairs &&
          then < block->checks.pairs[me / JC_WARP_SIZE][me % JC_WARP_SIZE][other % JC_WARP_SIZE])))
        return true;
    return then < block->checks.warps[other / JC_WARP_SIZE].released && then < mine->acquired;
}

static bool is_from_this_block(const struct jc_block *block, const struct jc_visit *visit)
{
    return serial_of(visit->stamp) == serial_of(block->checks.stamp);
}

static bool is_ordered(struct jc_block *block, const struct jc_visit *earlier, bool is_shared)
{
    uint64_t serial = serial_of(earlier->stamp);

    if (is_from_this_block(block, earlier))
        return is_ordered_in_block(block, earlier);
    if (is_shared || serial < first_serial)
        return true;

    uint64_t released = last_release[serial % REMEMBERED_BLOCKS];
    return block->checks.has_acquired &&
           (released > earlier->stamp ||
            (serial_of(released) != serial && serial_of(released) >= first_serial));
}

/* Some unordered pairs are how programs mean to communicate. */
static bool is_deliberate(const struct jc_block *block, const struct jc_visit *write,
                          const struct jc_visit *other, bool other_writes)
{
    bool in_one_warp = is_from_this_block(block, write) && is_from_this_block(block, other) &&
                       write->thread / JC_WARP_SIZE == other->thread / JC_WARP_SIZE;

    if (write->manner != JC_MANNER_PLAIN && other->manner != JC_MANNER_PLAIN)
        return true;
    if (write->manner == JC_MANNER_ATOMIC && !other_writes)
        return true;
    return in_one_warp &&
           (write->manner == JC_MANNER_VOLATILE || other->manner == JC_MANNER_VOLATILE);
}

/* The earlier visit that this one races with, or NULL. */
static const struct jc_visit *find_rival(struct jc_block *block, const struct jc_cell *cell,
                                         const struct jc_visit *mine, bool is_write, bool is_shared)
{
    if ((cell->write.bytes & mine->bytes) && !is_ordered(block, &cell->write, is_shared) &&
        !is_deliberate(block, &cell->write, mine, is_write))
        return &cell->write;
    if (is_write && (cell->read.bytes & mine->bytes) &&
        !is_ordered(block, &cell->read, is_shared) &&
        !is_deliberate(block, mine, &cell->read, false))
        return &cell->read;
    return NULL;
}

/* One reader is remembered: the earliest that a later write could still race with. */
static void remember(struct jc_block *block, struct jc_cell *cell, struct jc_visit mine,
                     bool is_write, bool is_shared)
{
    struct jc_visit *last = is_write ? &cell->write : &cell->read;

    if (!is_write && last->bytes && !is_ordered(block, last, is_shared))
        return;
    /* A counter that its kernel clears races with the others' atomics, whatever its own do. */
    if (is_write && !is_shared && mine.manner == JC_MANNER_COUNTING && last->bytes &&
        last->manner == JC_MANNER_PLAIN && last->stamp == mine.stamp &&
        last->stamp == block->checks.barrier_stamp)
        return;
    if (last->stamp == mine.stamp && last->thread == mine.thread && last->site == mine.site)
        mine.bytes |= last->bytes;
    *last = mine;
}

static struct jc_visit visit_of(const struct jc_block *block, const struct jc_access *access,
                                const char *from, const char *end)
{
    unsigned first = (uintptr_t)from % 4,
             count = end - from < 4 - first ? (unsigned)(end - from) : 4 - first;

    return (struct jc_visit){block->checks.stamp, (uintptr_t)access->site, block->thread->number,
                             ((1U << count) - 1) << first, access->manner};
}

static void note_read(struct jc_block *block, const struct jc_access *read)
{
    struct jc_recent_reads *reads = &block->checks.reads;

    if (reads->thread != block->thread)
        *reads = (struct jc_recent_reads){.thread = block->thread};
    memmove(reads->addresses + 1, reads->addresses, sizeof reads->addresses - sizeof(void *));
    reads->addresses[0] = read->address;
    reads->last_site = read->site;
}

/* Whether the running thread has read the address in one of its last `count` reads. */
static bool has_just_read(const struct jc_block *block, const void *address, int count)
{
    for (int i = 0; i < count && block->checks.reads.thread == block->thread; i++)
        if (block->checks.reads.addresses[i] == address)
            return true;
    return false;
}

static bool has_just_read_in(const struct jc_block *block, const struct jc_allocation *allocation)
{
    for (int i = 0; i < JC_RECENT_READS && block->checks.reads.thread == block->thread; i++)
        if (jc_allocation_holds(allocation, block->checks.reads.addresses[i], 1))
            return true;
    return false;
}

/* The quick path notes no read, but then no atomic has come between that read and this one. */
static uintptr_t find_peek(const struct jc_block *block, const struct jc_cell *shared_cell,
                           const void *address)
{
    uint64_t barrier = block->checks.barrier_stamp;

    if (has_just_read(block, address, 1))
        return (uintptr_t)block->checks.reads.last_site;
    return shared_cell && shared_cell->read.stamp >= barrier && shared_cell->write.stamp < barrier
               ? shared_cell->read.site
               : 0;
}

/* Lanes that race all load before any stores, and lose updates as on a GPU. */
static void keep_lockstep(struct jc_block *block, const struct jc_access *write)
{
    const char *start = write->address;
    struct jc_visit mine = visit_of(block, write, start, start + write->size);
    struct jc_cell *cell = jc_shadow_open(write->allocation, start);
    bool races = cell && find_rival(block, cell, &mine, true, false);

    jc_shadow_close(cell);
    if (races)
        jc_block_converge(write->site);
}

/* Prepares for a write, and returns it as it is to be judged. */
static struct jc_access begin_write(struct jc_block *block, const struct jc_cell *shared_cell,
                                    struct jc_access write)
{
    if (block->checks.suspect.address)
        jc_rivals_settle(block, write.address);
    /* The store that follows a fence is a signal, such as giving back a lock. */
    if (block->checks.just_fenced == block->thread && write.manner == JC_MANNER_PLAIN)
        write.manner = JC_MANNER_VOLATILE;
    block->checks.just_fenced = NULL;
    if (write.manner == JC_MANNER_COUNTING)
        block->checks.peek = find_peek(block, shared_cell, write.address);
    write.is_update = has_just_read(block, write.address, JC_RECENT_READS);
    write.is_in_place = write.allocation && has_just_read_in(block, write.allocation);
    if (write.allocation && write.manner == JC_MANNER_PLAIN &&
        (write.allocation->is_contended || jc_program.checks == JC_CHECKS_ALL))
        keep_lockstep(block, &write);
    return write;
}

/* Returns whether it has a rival, if one is wanted. */
static bool check_word(struct jc_block *block, struct jc_cell *cell, const struct jc_access *access,
                       const char *at, bool is_wanted)
{
    bool is_shared = !access->allocation;
    struct jc_visit mine =
        visit_of(block, access, at, (const char *)access->address + access->size);
    const struct jc_visit *rival =
        is_wanted ? find_rival(block, cell, &mine, access->is_write, is_shared) : NULL;
    struct jc_sampled_word *word = jc_shadow_sampled(cell);

    if (word && access->is_write)
        word->was_tested = cell->read.bytes || !block->checks.sample_left[false];
    if (rival && access->is_write)
        rival = jc_rivals_suspect(block, cell, access, at, &mine, rival) ? rival : NULL;
    else if (rival)
        jc_rivals_judge_read(block, cell, access, at);
    else if (!is_shared && !word && is_wanted && access->is_update && at == access->address &&
             access->manner == JC_MANNER_PLAIN)
        jc_rivals_suspect(block, cell, access, at, &mine, NULL);
    remember(block, cell, mine, access->is_write, is_shared);
    return rival != NULL;
}

void jc_race_check(struct jc_block *block, struct jc_cell *cells, const struct jc_access *request)
{
    struct jc_access access = request->is_write ? begin_write(block, cells, *request) : *request;
    const char *at = access.address, *end = at + access.size;
    bool has_found = false;

    if (!access.is_write)
        note_read(block, &access);
    block->checks.has_recorded_global |= !cells;
    for (; at < end; at += 4 - (uintptr_t)at % 4) {
        struct jc_cell *cell = cells ? cells++ : jc_shadow_open(access.allocation, at);

        if (!cell)
            return;
        has_found |= check_word(block, cell, &access, at, !has_found);
        jc_shadow_close(cell);
    }
}
