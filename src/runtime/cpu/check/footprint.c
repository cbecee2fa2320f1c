/* The memory that one piece of work was seen to use, as ranges of addresses. */
#include "cpu/check/footprint.h"

#include "cpu/memory/allocation.h"

#include <pthread.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 4, MOST_SAMPLED_RANGES = 1024, MOST_RANGES = 1 << 20 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static int compare_starts(const void *left_range, const void *right_range)
{
    const struct jc_range *left = left_range, *right = right_range;

    return (left->start > right->start) - (left->start < right->start);
}

static bool absorb(struct jc_range *into, struct jc_range range)
{
    if (range.start > into->end || range.end < into->start)
        return false;
    into->start = range.start < into->start ? range.start : into->start;
    into->end = range.end > into->end ? range.end : into->end;
    return true;
}

static void compact(struct jc_ranges *ranges)
{
    size_t kept = 1;

    if (ranges->count < 2)
        return;
    qsort(ranges->items, ranges->count, sizeof *ranges->items, compare_starts);
    for (size_t i = 1; i < ranges->count; i++)
        if (!absorb(&ranges->items[kept - 1], ranges->items[i]))
            ranges->items[kept++] = ranges->items[i];
    ranges->count = kept;
}

static bool make_room(struct jc_ranges *ranges)
{
    size_t most = jc_program.checks == JC_CHECKS_ALL ? MOST_RANGES : MOST_SAMPLED_RANGES;
    size_t capacity = ranges->capacity ? 2 * ranges->capacity : FIRST_CAPACITY;

    if (ranges->count < ranges->capacity || capacity > most)
        return ranges->count < ranges->capacity;
    compact(ranges);
    /* A sample must not spend its time sorting, so it grows whatever that has gained. */
    if (most == MOST_RANGES && ranges->count < ranges->capacity / 2)
        return true;

    struct jc_range *items = realloc(ranges->items, capacity * sizeof *items);
    if (items)
        *ranges = (struct jc_ranges){items, ranges->count, capacity};
    return items != NULL;
}

void jc_footprint_add(struct jc_footprint *footprint, enum jc_use use, struct jc_range range)
{
    struct jc_ranges *ranges = &footprint->uses[use];

    if (range.start == range.end)
        return;
    pthread_mutex_lock(&lock);
    if (!(ranges->count && absorb(&ranges->items[ranges->count - 1], range)) && make_room(ranges))
        ranges->items[ranges->count++] = range;
    pthread_mutex_unlock(&lock);
}

static void add_likely_writes(struct jc_footprint *footprint)
{
    const struct jc_ranges *writes = &footprint->uses[JC_USE_WRITE];

    for (size_t first = 0, end; first < writes->count; first = end) {
        const struct jc_allocation *allocation =
            jc_allocation_at((void *)writes->items[first].start);
        struct jc_range hull = writes->items[first];
        size_t bytes = hull.end - hull.start;

        for (end = first + 1; allocation && end < writes->count &&
                              jc_allocation_holds(allocation, (void *)writes->items[end].start, 1);
             end++) {
            bytes += writes->items[end].end - writes->items[end].start;
            hull.end = writes->items[end].end;
        }
        if (end > first + 2 && allocation->type != cudaMemoryTypeDevice &&
            (double)bytes >= 0.9 * footprint->sampled_part * (double)(hull.end - hull.start))
            jc_footprint_add(footprint, JC_USE_LIKELY_WRITE, hull);
    }
}

void jc_footprint_finish(struct jc_footprint *footprint)
{
    for (int use = 0; use < JC_USE_COUNT; use++)
        compact(&footprint->uses[use]);
    if (footprint->sampled_part > 0 && footprint->sampled_part < 0.5)
        add_likely_writes(footprint);
}

void jc_footprint_release(struct jc_footprint *footprint)
{
    for (int use = 0; use < JC_USE_COUNT; use++)
        free(footprint->uses[use].items);
    *footprint = (struct jc_footprint){0};
}

bool jc_footprint_is_empty(const struct jc_footprint *footprint)
{
    return !footprint->uses[JC_USE_READ].count && !footprint->uses[JC_USE_WRITE].count &&
           !footprint->uses[JC_USE_ATOMIC].count;
}

const struct jc_range *jc_ranges_find(const struct jc_ranges *ranges, struct jc_range range)
{
    size_t low = 0, high = ranges->count;

    while (low < high) {
        size_t middle = (low + high) / 2;

        if (ranges->items[middle].end <= range.start)
            low = middle + 1;
        else
            high = middle;
    }
    return low < ranges->count && ranges->items[low].start < range.end ? &ranges->items[low] : NULL;
}

void jc_open_ranges_add(struct jc_open_ranges *open, enum jc_use use, const void *site,
                        struct jc_range range)
{
    struct jc_range *own =
        &open->ranges[use][((uintptr_t)site * 0x9E3779B97F4A7C15U >> 40) % JC_OPEN_RANGES];

    if (!open->footprint || absorb(own, range))
        return;
    jc_footprint_add(open->footprint, use, *own);
    *own = range;
    open->has_any = true;
}

void jc_open_ranges_flush(struct jc_open_ranges *open)
{
    if (!open->has_any)
        return;
    for (int use = 0; use < JC_USE_COUNT; use++)
        for (int i = 0; i < JC_OPEN_RANGES; i++)
            jc_footprint_add(open->footprint, (enum jc_use)use, open->ranges[use][i]);
    *open = (struct jc_open_ranges){.footprint = open->footprint};
}
