/* Keeps the list of allocations, and makes the checks that the driver makes of its own. */
#include "live/gpu/memory.h"

#include "common/event.h"
#include "gpu/allocations.h"
#include "gpu/captures.h"
#include "gpu/cuda.h"
#include "gpu/guards.h"
#include "gpu/overruns.h"
#include "live/gpu/mapped.h"
#include "live/request.h"
#include "live/state_file.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ALLOCATIONS = 1 << 16, PITCH_ALIGNMENT = 512 };

struct allocation {
    uintptr_t start;
    size_t size;
    long origin, ordinal; /* the run that made it, and which of that one's it was */
    void *backup;         /* during a replay */
    bool is_backup_on_host;
};

/* By address. */
static struct allocation allocations[MOST_ALLOCATIONS];
static size_t count;
static long origin, ordinal;
static bool is_replay;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* The number of those that start at or below the address. */
static size_t rank_of(uintptr_t address)
{
    size_t low = 0, high = count;

    while (low < high) {
        size_t middle = (low + high) / 2;

        if (allocations[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static struct allocation *containing(uintptr_t address)
{
    size_t rank = rank_of(address);

    return rank && address - allocations[rank - 1].start < allocations[rank - 1].size
               ? &allocations[rank - 1]
               : NULL;
}

void jc_live_memory_begin_cell(void)
{
    is_replay = jc_request_number("replays");
    origin = jc_request_number("origin");
    ordinal = 0;
}

/* A replayed cell gets the memory that it got the first time, so its objects find their data. */
static uintptr_t place(size_t size, bool may_guard)
{
    ordinal++;
    for (size_t i = 0; is_replay && i < count; i++)
        if (allocations[i].origin == origin && allocations[i].ordinal == ordinal &&
            allocations[i].size == size && allocations[i].backup)
            return allocations[i].start;

    size_t room = may_guard && size < SIZE_MAX / 2 ? jc_guards_room() : 0;
    uintptr_t start = count < MOST_ALLOCATIONS ? jc_mapped_allocate(size + room) : 0;
    if (start && room)
        jc_guards_add(start, size);
    if (start) {
        size_t at = rank_of(start);

        memmove(&allocations[at + 1], &allocations[at], (count++ - at) * sizeof *allocations);
        allocations[at] = (struct allocation){start, size, origin, ordinal, NULL, false};
    }
    return start;
}

/* Whatever is out of the ordinary is left to the real call, which knows how to fail. */
static bool allocate(void **pointer, size_t size, bool may_guard, int *code)
{
    int device = -1;

    if (!pointer || !size || jc_captures_any() || __real_cudaGetDevice(&device) != 0 ||
        device != 0 || __real_cudaFree(NULL) != 0)
        return false;
    pthread_mutex_lock(&lock);
    uintptr_t start = place(size, may_guard);
    pthread_mutex_unlock(&lock);
    if (start)
        *pointer = (void *)start;
    *code = 0;
    return start != 0;
}

static bool allocate_plain(const struct jc_call *call, int *code)
{
    return allocate((void **)jc_call_word(call, 0), jc_call_word(call, 1), true, code);
}

static bool allocate_pitched(const struct jc_call *call, int *code)
{
    size_t *pitch = (size_t *)jc_call_word(call, 1), size;
    size_t row = (jc_call_word(call, 2) + PITCH_ALIGNMENT - 1) / PITCH_ALIGNMENT * PITCH_ALIGNMENT;

    if (!pitch || row > INT32_MAX || __builtin_mul_overflow(row, jc_call_word(call, 3), &size) ||
        !allocate((void **)jc_call_word(call, 0), size, false, code))
        return false;
    *pitch = row;
    return true;
}

static void drop(struct allocation *allocation)
{
    jc_mapped_free(allocation->start);
    memmove(allocation, allocation + 1,
            (size_t)(allocations + --count - allocation) * sizeof *allocation);
}

static bool release(const struct jc_call *call, int *code)
{
    uintptr_t start = jc_call_word(call, 0);

    if (!jc_mapped_covers(start))
        return false;
    if ((*code = __real_cudaDeviceSynchronize()) != 0)
        return true;
    pthread_mutex_lock(&lock);
    struct allocation *allocation = containing(start);
    if (!allocation || allocation->start != start)
        *code = jc_overruns_invalid_value();
    else if (!allocation->backup)
        drop(allocation);
    pthread_mutex_unlock(&lock);
    return true;
}

/* The driver knows only the chunks, and would let a copy run on into the next allocation. */
static bool overruns(uintptr_t address, size_t size)
{
    if (!jc_mapped_covers(address))
        return false;
    pthread_mutex_lock(&lock);
    const struct allocation *allocation = containing(address);
    bool does = !allocation || size > allocation->start + allocation->size - address;
    pthread_mutex_unlock(&lock);
    return does;
}

bool jc_live_memory_stand_in(const struct jc_call *call, int *code)
{
    static const struct {
        const char *name;
        bool (*stand_in)(const struct jc_call *call, int *code);
    } functions[] = {
        {"cudaMalloc", allocate_plain},
        {"cudaMallocPitch", allocate_pitched},
        {"cudaFree", release},
        {"cudaFreeAsync", release},
    };

    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        if (strcmp(functions[i].name, call->function->name) == 0)
            return functions[i].stand_in(call, code);
    return jc_overruns_refuse(call, overruns, code);
}

void jc_live_memory_each(jc_block_visitor *visit, void *context)
{
    for (size_t i = 0; i < count; i++)
        visit(&(struct jc_block_of_memory){allocations[i].start, allocations[i].size, "device"},
              context);
}

void jc_live_memory_free_all(void)
{
    while (count)
        drop(&allocations[count - 1]);
}

bool jc_live_device_saves(uintptr_t address)
{
    return jc_mapped_covers(address);
}

void jc_live_device_save(int file)
{
    jc_state_write(file, &count, sizeof count);
    jc_state_write(file, allocations, count * sizeof *allocations);
    jc_mapped_save(file);
}

bool jc_live_device_restore(int file)
{
    if (!jc_state_read(file, &count, sizeof count) ||
        !jc_state_read(file, allocations, count * sizeof *allocations))
        return false;
    for (struct allocation *each = allocations; each < allocations + count; each++) {
        each->backup = NULL;
        jc_allocations_add_earlier(each->start, each->size);
    }
    return jc_mapped_restore(file);
}

static void drop_backup(struct allocation *allocation)
{
    if (allocation->is_backup_on_host)
        free(allocation->backup);
    else if (allocation->backup)
        __real_cudaFree(allocation->backup);
    allocation->backup = NULL;
}

bool jc_live_device_hold(void)
{
    bool ok = true;

    for (struct allocation *each = allocations; ok && each < allocations + count; each++) {
        each->is_backup_on_host = __real_cudaMalloc(&each->backup, each->size) != 0;
        if (each->is_backup_on_host)
            each->backup = malloc(each->size);
        ok = each->backup && jc_live_device_copy(each->backup, (void *)each->start, each->size);
    }
    for (struct allocation *each = allocations; !ok && each < allocations + count; each++)
        drop_backup(each);
    if (count)
        __real_cudaGetLastError();
    return ok;
}

void jc_live_device_release(void)
{
    for (struct allocation *each = allocations; each < allocations + count; each++) {
        if (each->backup)
            jc_live_device_copy((void *)each->start, each->backup, each->size);
        drop_backup(each);
    }
}

/* cuda-gdb reads zeros from imported memory. */
void jc_live_device_prepare_for_debugger(void)
{
    struct jc_event event;

    if (jc_mapped_renew_imported())
        return;
    jc_event_begin(&event, JC_EVENT_NOTE);
    jc_event_string(&event, "text",
                    "the debugger shows zeros for some of the memory that has outlasted a fault, "
                    "because the GPU has no room for a copy of it.");
    jc_event_send(&event);
}
