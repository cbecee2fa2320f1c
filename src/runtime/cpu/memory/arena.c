/* The address space that device, managed and pinned allocations come from. */
#include "cpu/memory/arena.h"

#include "cpu/hardware.h"
#include "cpu/memory/guard.h"
#include "cpu/util.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    GRANULE = 1 << JC_ARENA_GRANULE_BITS,
    SMALLEST_REAR_GAP = 64 << 10,
    LARGEST_REAR_GAP = 16 << 20,
    /* Beyond so many allocations, gaps shrink so that the address space lasts. */
    CROWD = 4096,
    GROWTH_STEP = 2 << 20,
    HUGE_PAGES_FROM = 4 << 20,
    SMALLEST_ZONE = 16 << 20,
    /* So much freed address space lies unused before any is used again. */
    QUARANTINE = 1 << 30,
};

/* Records lie in order of address, and a new one goes where the last one went, or beyond. */
struct zone {
    uintptr_t start, end, mapped_end;
    struct jc_allocation head; /* an empty, live record at the start */
    struct jc_allocation *cursor;
    size_t live_span, live_bytes, live_count;
};

struct jc_arena jc_arena;
static struct zone device_zone, host_zone;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void *reserve(size_t bytes, int protection)
{
    void *memory =
        mmap(NULL, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    return memory == MAP_FAILED ? NULL : memory;
}

static void open_zone(struct zone *zone, uintptr_t start, size_t size)
{
    zone->start = zone->mapped_end = zone->head.span_start = zone->head.span_end = start;
    zone->end = start + size;
    zone->cursor = &zone->head;
}

/* Under a limit on address space, takes half of what can be had and leaves the rest to the host. */
static bool reserve_arena(void)
{
    size_t zone_size =
        jc_round_up(4 * jc_hardware()->totalGlobalMem + 2 * (size_t)QUARANTINE, GROWTH_STEP);
    void *trial;

    while (!(trial = reserve(4 * zone_size, PROT_NONE)))
        if ((zone_size = jc_round_up(zone_size / 4 * 3, GROWTH_STEP)) < SMALLEST_ZONE)
            return false;
    munmap((char *)trial + 2 * zone_size, 2 * zone_size);
    jc_arena.owners = reserve(2 * zone_size / GRANULE * sizeof(void *), PROT_READ);
    if (!jc_arena.owners)
        return false;
    open_zone(&device_zone, (uintptr_t)trial, zone_size);
    open_zone(&host_zone, (uintptr_t)trial + zone_size, zone_size);
    jc_arena.base = (uintptr_t)trial;
    __atomic_store_n(&jc_arena.size, 2 * zone_size, __ATOMIC_RELEASE);
    return true;
}

static struct jc_allocation **owner_of(uintptr_t address)
{
    return &jc_arena.owners[(address - jc_arena.base) / GRANULE];
}

static void set_owner(uintptr_t start, uintptr_t end, struct jc_allocation *owner)
{
    for (struct jc_allocation **entry = owner_of(start); entry < owner_of(end); entry++)
        *entry = owner;
}

static bool map_up_to(struct zone *zone, uintptr_t end)
{
    if (end <= zone->mapped_end)
        return true;

    size_t page = (size_t)getpagesize(), bytes = jc_round_up(end - zone->mapped_end, GROWTH_STEP);
    uintptr_t table = (uintptr_t)owner_of(zone->mapped_end) / page * page;
    void *start = (void *)zone->mapped_end;

    if (mprotect((void *)table, (uintptr_t)owner_of(zone->mapped_end + bytes) - table,
                 PROT_READ | PROT_WRITE) != 0)
        return false;
    if (zone == &device_zone ? !jc_guard_extend(start, bytes)
                             : mprotect(start, bytes, PROT_READ | PROT_WRITE) != 0)
        return false;
    zone->mapped_end += bytes;
    return true;
}

static bool is_reusable(const struct jc_allocation *record)
{
    return record->is_freed && record->source != JC_FROM_GRAPH;
}

/* The first record from `after` on that has `span` bytes free behind it, below `limit`; or NULL. */
static struct jc_allocation *find_room(struct jc_allocation *after, size_t span, uintptr_t limit)
{
    while (after && after->span_end + span <= limit) {
        struct jc_allocation *obstacle = after->next;

        while (obstacle && is_reusable(obstacle) && obstacle->span_start < after->span_end + span)
            obstacle = obstacle->next;
        if (!obstacle || obstacle->span_start >= after->span_end + span)
            return after;
        after = obstacle;
    }
    return NULL;
}

static struct jc_allocation *choose_place(struct zone *zone, size_t span)
{
    uintptr_t roomy_end = zone->start + 2 * zone->live_span + QUARANTINE;
    uintptr_t limit = roomy_end > zone->mapped_end ? roomy_end : zone->mapped_end;
    struct jc_allocation *after;

    limit = limit < zone->end ? limit : zone->end;
    after = find_room(zone->cursor, span, limit);
    after = after ? after : find_room(&zone->head, span, limit);
    return after ? after : find_room(&zone->head, span, zone->end);
}

static struct jc_allocation *insert(struct zone *zone, struct jc_allocation *after, size_t span)
{
    struct jc_allocation *allocation = jc_calloc(1, sizeof *allocation);

    allocation->span_start = after->span_end;
    allocation->span_end = after->span_end + span;
    while (after->next && after->next->span_start < allocation->span_end) {
        struct jc_allocation *old = after->next;

        after->next = old->next;
        set_owner(old->span_start, old->span_end, NULL);
        free(old);
    }
    allocation->next = after->next;
    zone->cursor = after->next = allocation;
    set_owner(allocation->span_start, allocation->span_end, allocation);
    return allocation;
}

static size_t span_for(const struct zone *zone, size_t size)
{
    size_t gap = size < SMALLEST_REAR_GAP  ? SMALLEST_REAR_GAP
                 : size < LARGEST_REAR_GAP ? size
                                           : LARGEST_REAR_GAP;

    if (zone->live_count > CROWD)
        gap = GRANULE / 2;
    return GRANULE + jc_round_up(size + gap, GRANULE);
}

static struct zone *zone_of(enum cudaMemoryType type)
{
    return type == cudaMemoryTypeDevice ? &device_zone : &host_zone;
}

/* `sign` is 1 for an allocation that opens, and -1 for one that closes. */
static void account(const struct jc_allocation *allocation, int sign)
{
    struct zone *zone = zone_of(allocation->type);

    zone->live_count += (size_t)sign;
    zone->live_span += (size_t)sign * (allocation->span_end - allocation->span_start);
    if (allocation->source != JC_HEAP_ITSELF)
        zone->live_bytes += (size_t)sign * allocation->size;
}

/* Gives advice about the whole pages between the addresses. */
static void advise(uintptr_t start, uintptr_t end, int advice)
{
    size_t page = (size_t)getpagesize();

    start = jc_round_up(start, page);
    if (start < end / page * page)
        madvise((void *)start, end / page * page - start, advice);
}

static struct jc_allocation *place(struct zone *zone, size_t size, enum jc_source source)
{
    size_t capacity =
        source == JC_HEAP_ITSELF ? zone->end - zone->start : jc_hardware()->totalGlobalMem;

    if (size > capacity || zone->live_bytes > capacity - size)
        return NULL;

    size_t span = span_for(zone, size);
    struct jc_allocation *after = choose_place(zone, span);
    return after && map_up_to(zone, after->span_end + span) ? insert(zone, after, span) : NULL;
}

struct jc_allocation *jc_arena_allocate(size_t size, enum cudaMemoryType type,
                                        enum jc_source source, const char *call)
{
    pthread_mutex_lock(&lock);
    struct jc_allocation *allocation =
        jc_arena.size || reserve_arena() ? place(zone_of(type), size, source) : NULL;

    if (allocation) {
        allocation->start = allocation->span_start + GRANULE;
        allocation->own_start = allocation->span_start;
        allocation->own_end = allocation->span_end;
        allocation->size = size;
        allocation->type = type;
        allocation->source = source;
        account(allocation, 1);
        jc_allocation_open(allocation, call);
        if (size >= HUGE_PAGES_FROM && source != JC_HEAP_ITSELF)
            advise(allocation->span_start, allocation->span_end, MADV_HUGEPAGE);
    }
    pthread_mutex_unlock(&lock);
    return allocation;
}

static void close_allocation(struct jc_allocation *allocation)
{
    account(allocation, -1);
    jc_allocation_close(allocation);
    advise(allocation->span_start, allocation->span_end, MADV_DONTNEED);
}

void jc_arena_free(struct jc_allocation *allocation)
{
    pthread_mutex_lock(&lock);
    close_allocation(allocation);
    pthread_mutex_unlock(&lock);
}

void jc_arena_revive(struct jc_allocation *allocation)
{
    struct jc_origin made = allocation->made;

    pthread_mutex_lock(&lock);
    account(allocation, 1);
    jc_allocation_open(allocation, allocation->call);
    allocation->made = made;
    pthread_mutex_unlock(&lock);
}

void jc_arena_each(void (*visit)(struct jc_allocation *allocation))
{
    struct zone *zones[] = {&device_zone, &host_zone};

    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < sizeof zones / sizeof(struct zone *); i++)
        for (struct jc_allocation *allocation = zones[i]->head.next; allocation;
             allocation = allocation->next)
            if (!allocation->is_freed)
                visit(allocation);
    pthread_mutex_unlock(&lock);
}

void jc_arena_free_all(void)
{
    jc_arena_each(close_allocation);
}

size_t jc_arena_device_bytes(void)
{
    pthread_mutex_lock(&lock);
    size_t bytes = device_zone.live_bytes;
    pthread_mutex_unlock(&lock);
    return bytes;
}
