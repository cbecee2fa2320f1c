/*
 * Threads run one after another here. Each keeps a hash of the calls and loop turns that have led
 * it to where it is, and lanes that reach a statement with the same hash count as running together.
 */
#include "cpu/profile/lanes.h"

#include "cpu/executor/block.h"
#include "cpu/util.h"

#include <stdlib.h>
#include <string.h>

enum { LEVELS = 64, SLOTS = 1024, MOST_KEPT = SLOTS / 2, MOST_STATEMENTS = 2048 };

/* Each call and each loop takes a level of a thread's path. */
struct position {
    uint16_t function, latest; /* the levels of the running function, and of its latest hash */
    uint32_t calls;            /* made since that hash */
};

struct path {
    struct position at;
    uint64_t hashes[LEVELS];
};

/*
 * One statement's executions by warps. When they become too many, half are dropped by their hash:
 * so each that is kept has all of its lanes, and late turns of a loop weigh as much as early ones.
 */
struct executions {
    unsigned count, halvings;
    uint64_t hashes[SLOTS];
    uint32_t lanes[SLOTS]; /* 0 in a free slot */
};

struct jc_lanes {
    struct executions *statements[MOST_STATEMENTS];
    struct executions spare; /* too large for a fiber's stack */
    struct path paths[];
};

static uint64_t mix(uint64_t hash, uint64_t value)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;

    hash = (hash + value + 1) * golden_ratio;
    hash = (hash ^ hash >> 32) * golden_ratio;
    return hash ^ hash >> 32;
}

struct jc_lanes *jc_lanes_new(unsigned thread_count)
{
    struct jc_lanes *lanes = jc_calloc(1, sizeof *lanes + thread_count * sizeof(struct path));

    for (unsigned i = 0; i < thread_count; i++)
        lanes->paths[i].hashes[0] = mix(0, i / JC_WARP_SIZE);
    return lanes;
}

void jc_lanes_free(struct jc_lanes *lanes)
{
    for (size_t i = 0; i < MOST_STATEMENTS; i++)
        free(lanes->statements[i]);
    free(lanes);
}

static void keep(struct executions *executions, uint64_t hash, uint32_t lanes)
{
    size_t slot = hash % SLOTS;

    if (hash > UINT64_MAX >> executions->halvings)
        return;
    while (executions->lanes[slot] && executions->hashes[slot] != hash)
        slot = (slot + 1) % SLOTS;
    executions->count += !executions->lanes[slot];
    executions->hashes[slot] = hash;
    executions->lanes[slot] |= lanes;
}

static void halve(struct executions *executions, struct executions *spare)
{
    *spare = *executions;
    memset(executions, 0, sizeof *executions);
    executions->halvings = spare->halvings + 1;
    for (size_t slot = 0; slot < SLOTS; slot++)
        if (spare->lanes[slot])
            keep(executions, spare->hashes[slot], spare->lanes[slot]);
}

/* False if the level lies too deep to be followed. */
static bool move_to(struct path *path, unsigned level)
{
    path->at.latest = (uint16_t)(level < LEVELS ? level : LEVELS);
    path->at.calls = 0;
    return level < LEVELS;
}

/* The statement's own hash is where its turns start from, if it is a loop, and its calls. */
void jc_lanes_statement(struct jc_lanes *lanes, size_t index, unsigned number, unsigned loops)
{
    unsigned thread = jc_block_thread_number();
    struct path *path = &lanes->paths[thread];
    unsigned level = path->at.function + loops + 1;

    if (!move_to(path, level))
        return;
    path->hashes[level] = mix(path->hashes[level - 1], number);
    if (index >= MOST_STATEMENTS)
        return;
    if (!lanes->statements[index])
        lanes->statements[index] = jc_calloc(1, sizeof(struct executions));
    keep(lanes->statements[index], path->hashes[level], 1U << thread % JC_WARP_SIZE);
    while (lanes->statements[index]->count > MOST_KEPT)
        halve(lanes->statements[index], &lanes->spare);
}

void jc_lanes_turn(struct jc_lanes *lanes, unsigned loops)
{
    struct path *path = &lanes->paths[jc_block_thread_number()];
    unsigned level = path->at.function + loops;

    if (move_to(path, level))
        path->hashes[level] = mix(path->hashes[level], 0);
}

uint64_t jc_lanes_call(struct jc_lanes *lanes)
{
    struct path *path = &lanes->paths[jc_block_thread_number()];
    struct position caller = path->at;
    uint64_t packed;

    caller.calls++;
    if (move_to(path, caller.latest + 1U))
        path->hashes[path->at.latest] = mix(~path->hashes[caller.latest], caller.calls);
    path->at.function = path->at.latest;
    memcpy(&packed, &caller, sizeof packed);
    return packed;
}

void jc_lanes_return(struct jc_lanes *lanes, uint64_t caller)
{
    memcpy(&lanes->paths[jc_block_thread_number()].at, &caller, sizeof caller);
}

void jc_lanes_add_to(const struct jc_lanes *lanes, size_t index, struct jc_lane_sums *sums)
{
    const struct executions *executions = index < MOST_STATEMENTS ? lanes->statements[index] : NULL;

    if (!executions)
        return;
    sums->warps += (uint64_t)executions->count << executions->halvings;
    for (size_t slot = 0; slot < SLOTS; slot++)
        sums->lanes += (uint64_t)__builtin_popcount(executions->lanes[slot])
                       << executions->halvings;
}
