/* malloc and free in a kernel. Slots come in powers of two, and the longest-free is used first. */
#include "cpu/memory/heap.h"

#include "cpu/check/finding.h"
#include "cpu/hardware.h"
#include "cpu/memory/arena.h"
#include "cpu/util.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    SMALLEST_SLOT_BITS = 6,
    SLOT_SIZES = 64,
    GAP = 16,
    /* Gaps, rounding and slots of the wrong size must not make the heap seem full early. */
    SPACE_FACTOR = 8,
    SLOTS_IN_QUARANTINE = 64,
};

struct queue {
    struct jc_allocation *first, *last;
    size_t length;
};

static struct heap {
    const struct jc_allocation *space;
    size_t taken;   /* of the space */
    size_t charged; /* against the limit */
    struct jc_allocation **owners;
    struct queue free[SLOT_SIZES];
} heap;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static size_t charge_for(size_t size)
{
    return jc_round_up(size, GAP) + GAP;
}

static size_t owners_bytes(void)
{
    return ((heap.space->size >> SMALLEST_SLOT_BITS) + 1) * sizeof(void *);
}

static bool open_heap(void)
{
    for (size_t factor = SPACE_FACTOR; !heap.space && factor > 0; factor /= 2)
        heap.space = jc_arena_allocate(factor * jc_hardware_limits[cudaLimitMallocHeapSize],
                                       cudaMemoryTypeDevice, JC_HEAP_ITSELF, "malloc");
    if (heap.space && !heap.owners)
        heap.owners = jc_map(owners_bytes());
    return heap.owners != NULL;
}

static struct jc_allocation *new_slot(size_t bytes)
{
    struct jc_allocation *slot = jc_calloc(1, sizeof *slot);

    slot->span_start = heap.space->start + heap.taken;
    slot->span_end = slot->span_start + bytes;
    slot->start = slot->span_start + GAP;
    slot->source = JC_FROM_HEAP;
    slot->type = cudaMemoryTypeDevice;
    for (size_t i = 0; i < bytes >> SMALLEST_SLOT_BITS; i++)
        heap.owners[(heap.taken >> SMALLEST_SLOT_BITS) + i] = slot;
    heap.taken += bytes;
    return slot;
}

static struct jc_allocation *take_slot(size_t size)
{
    unsigned bits = SMALLEST_SLOT_BITS;

    while (((size_t)1 << bits) < size + 2 * (size_t)GAP)
        bits++;

    size_t bytes = (size_t)1 << bits, room = heap.space->size - heap.taken;
    struct queue *queue = &heap.free[bits];
    bool prefers_new = queue->length < SLOTS_IN_QUARANTINE && room > heap.space->size / 2;
    if (bytes <= room && (prefers_new || !queue->first))
        return new_slot(bytes);

    struct jc_allocation *slot = queue->first;
    if (slot) {
        queue->first = slot->next;
        queue->length--;
    }
    return slot;
}

void *jc_device_malloc(size_t size)
{
    size_t limit = jc_hardware_limits[cudaLimitMallocHeapSize];
    struct jc_allocation *slot = NULL;

    pthread_mutex_lock(&lock);
    if (size < limit && heap.charged + charge_for(size) <= limit && open_heap())
        slot = take_slot(size);
    if (slot) {
        slot->size = size;
        heap.charged += charge_for(size);
        jc_allocation_open(slot, "malloc");
    }
    pthread_mutex_unlock(&lock);
    return slot ? (void *)slot->start : NULL;
}

static void give_slot(struct jc_allocation *slot)
{
    struct queue *queue = &heap.free[__builtin_ctzl(slot->span_end - slot->span_start)];

    heap.charged -= charge_for(slot->size);
    jc_allocation_close(slot);
    slot->next = NULL;
    *(queue->length++ ? &queue->last->next : &queue->first) = slot;
    queue->last = slot;
}

void jc_device_free(void *pointer)
{
    if (!pointer)
        return;
    pthread_mutex_lock(&lock);
    struct jc_allocation *slot = jc_allocation_near(pointer);
    bool is_valid = slot && slot->source == JC_FROM_HEAP && !slot->is_freed &&
                    slot->start == (uintptr_t)pointer;

    if (is_valid)
        give_slot(slot);
    pthread_mutex_unlock(&lock);
    if (!is_valid)
        jc_finding_report(&(struct jc_finding){
            .kind = "invalid_free", .site = JC_CALLER, .address = pointer, .allocation = slot});
}

struct jc_allocation *jc_heap_find(uintptr_t address)
{
    if (!heap.owners || address - heap.space->start >= heap.space->size)
        return NULL;
    return heap.owners[(address - heap.space->start) >> SMALLEST_SLOT_BITS];
}

bool jc_heap_is_in_use(void)
{
    return heap.space != NULL;
}

void jc_heap_reset(void)
{
    pthread_mutex_lock(&lock);
    for (size_t offset = 0; offset < heap.taken;) {
        struct jc_allocation *slot = heap.owners[offset >> SMALLEST_SLOT_BITS];

        offset += slot->span_end - slot->span_start;
        if (!slot->is_freed)
            jc_allocation_close(slot);
        free(slot);
    }
    if (heap.owners)
        munmap(heap.owners, owners_bytes());
    heap = (struct heap){0};
    pthread_mutex_unlock(&lock);
}
