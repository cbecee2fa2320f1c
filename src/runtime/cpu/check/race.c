/* Finds two accesses to one byte, at least one of them a write, that nothing puts in order. */
#include "cpu/check/race.h"

#include "cpu/check/finding.h"
#include "cpu/check/shared.h"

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

static bool has_run_out(const struct jc_block *block)
{
    return next_serial > UINT32_MAX || clock_of(block->checks.stamp) == UINT32_MAX;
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
    checks->has_acquired = false;
    checks->just_fenced = NULL;
    for (unsigned i = 0; i < block->warp_count; i++)
        memset(&checks->warps[i], 0, offsetof(struct jc_warp_order, pairs));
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
    uint32_t now = tick(block), known[JC_WARP_SIZE] = {0};

    if (!(block->warps[warp].live & ~lanes)) {
        order->synchronized = now;
        return;
    }
    if (!order->has_pairs)
        memset(order->pairs, 0, sizeof order->pairs);
    order->has_pairs = true;
    for (unsigned rest = lanes; rest; rest &= rest - 1) {
        const uint32_t *row = order->pairs[__builtin_ctz(rest)];

        for (unsigned other = 0; other < JC_WARP_SIZE; other++)
            known[other] = row[other] > known[other] ? row[other] : known[other];
        known[__builtin_ctz(rest)] = now;
    }
    for (unsigned rest = lanes; rest; rest &= rest - 1)
        memcpy(order->pairs[__builtin_ctz(rest)], known, sizeof known);
}

static struct jc_warp_order *running_warp(struct jc_block *block)
{
    return &block->checks.warps[block->thread->number / JC_WARP_SIZE];
}

void jc_race_release(struct jc_block *block)
{
    running_warp(block)->released = tick(block);
    if (jc_program.checks == JC_CHECKS_ALL)
        last_release[serial_of(block->checks.stamp) % REMEMBERED_BLOCKS] = block->checks.stamp;
}

void jc_race_acquire(struct jc_block *block)
{
    running_warp(block)->acquired = clock_of(block->checks.stamp) + 1;
    block->checks.has_acquired = true;
}

void jc_race_fence(struct jc_block *block)
{
    jc_race_release(block);
    jc_race_acquire(block);
    block->checks.just_fenced = block->thread;
}

static bool is_ordered_in_block(struct jc_block *block, const struct jc_visit *earlier)
{
    unsigned me = block->thread->number, other = earlier->thread;
    const struct jc_warp_order *mine = running_warp(block);
    uint32_t then = clock_of(earlier->stamp);

    if (other == me || earlier->stamp < block->checks.barrier_stamp)
        return true;
    if (other / JC_WARP_SIZE == me / JC_WARP_SIZE &&
        (then < mine->synchronized ||
         (mine->has_pairs && then < mine->pairs[me % JC_WARP_SIZE][other % JC_WARP_SIZE])))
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

static const char *action_of(const struct jc_visit *visit, bool is_write)
{
    return visit->manner >= JC_MANNER_COUNTING ? "atomic" : is_write ? "write" : "read";
}

static void report(struct jc_block *block, struct jc_finding finding, const struct jc_visit *other,
                   bool other_wrote)
{
    if (has_run_out(block))
        return;
    finding.kind = "race";
    finding.is_shared = jc_shared_region(block, finding.address) != NULL;
    finding.allocation = finding.is_shared ? NULL : jc_allocation_near(finding.address);
    finding.other = (struct jc_other){
        action_of(other, other_wrote),
        (const void *)(uintptr_t)other->site,
        jc_launch_coordinates(other->thread, jc_block_size),
        jc_launch_coordinates(serial_of(other->stamp) - first_serial, jc_grid_size),
    };
    jc_finding_report(&finding);
}

void jc_race_settle(struct jc_block *block)
{
    struct jc_suspect *suspect = &block->checks.suspect;
    const void *address = suspect->address;

    suspect->address = NULL;
    if (memcmp(address, suspect->before, suspect->size) != 0) {
        report(block,
               (struct jc_finding){.site = (const void *)(uintptr_t)suspect->mine.site,
                                   .stack = &suspect->stack,
                                   .action = action_of(&suspect->mine, true),
                                   .address = address,
                                   .size = suspect->size},
               &suspect->other, suspect->other_wrote);
        return;
    }
    /* Nor can a later read tell whether this write came first. */
    for (size_t word = 0; word * 4 < suspect->size; word++)
        suspect->cell[word].write.bytes = 0;
}

static void suspect_write(struct jc_block *block, struct jc_cell *cell, const char *address,
                          size_t size, const struct jc_visit *mine, const struct jc_visit *other)
{
    struct jc_suspect *suspect = &block->checks.suspect;

    suspect->size = size < sizeof suspect->before ? size : sizeof suspect->before;
    suspect->cell = cell;
    suspect->mine = *mine;
    suspect->other = *other;
    suspect->other_wrote = other == &cell->write;
    memcpy(suspect->before, address, suspect->size);
    jc_capture_stack(&suspect->stack);
    suspect->address = address;
}

/* One reader is remembered: the earliest that a later write could still race with. */
static void remember(struct jc_block *block, struct jc_cell *cell, struct jc_visit mine,
                     bool is_write, bool is_shared)
{
    struct jc_visit *last = is_write ? &cell->write : &cell->read;

    if (!is_write && last->bytes && !is_ordered(block, last, is_shared))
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

/* Prepares for a write, and returns it as it is to be judged. */
static struct jc_access begin_write(struct jc_block *block, const struct jc_cell *cell,
                                    struct jc_access write, bool is_shared)
{
    const char *start = write.address;

    if (block->checks.suspect.address)
        jc_race_settle(block);
    /* The store that follows a fence is a signal, such as giving back a lock. */
    if (block->checks.just_fenced == block->thread && write.manner == JC_MANNER_PLAIN)
        write.manner = JC_MANNER_VOLATILE;
    block->checks.just_fenced = NULL;

    /* Lanes that race on a counter all load before any stores, and lose updates as on a GPU. */
    struct jc_visit mine = visit_of(block, &write, start, start + write.size);
    if (!is_shared && write.manner == JC_MANNER_PLAIN &&
        find_rival(block, cell, &mine, true, false))
        jc_block_converge(write.site);
    return write;
}

void jc_race_check(struct jc_block *block, struct jc_cell *cell, const struct jc_access *request,
                   bool is_shared)
{
    struct jc_access access =
        request->is_write ? begin_write(block, cell, *request, is_shared) : *request;
    const char *at = access.address, *end = at + access.size;
    bool has_found = false;

    for (; at < end; at += 4 - (uintptr_t)at % 4, cell++) {
        struct jc_visit mine = visit_of(block, &access, at, end);
        const struct jc_visit *rival =
            has_found ? NULL : find_rival(block, cell, &mine, access.is_write, is_shared);

        if (rival && access.is_write)
            suspect_write(block, cell, at, (size_t)(end - at), &mine, rival);
        else if (rival)
            report(block,
                   (struct jc_finding){
                       .site = access.site, .action = "read", .address = at, .size = access.size},
                   rival, true);
        has_found |= rival != NULL;
        remember(block, cell, mine, access.is_write, is_shared);
    }
}
