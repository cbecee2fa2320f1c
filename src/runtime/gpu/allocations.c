/* The program's CUDA allocations, kept to say what is wrong with a pointer. */
#include "gpu/allocations.h"

#include "common/crash.h"
#include "common/debug.h"
#include "gpu/cuda.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A slot is chosen by address. A collision forgets the older one, and costs only an explanation. */
enum { SLOT_BITS = 12, SLOT_COUNT = 1 << SLOT_BITS };
enum { HOST_TO_DEVICE = 1, DEVICE_TO_HOST = 2, DEVICE_TO_DEVICE = 3 };

struct allocation {
    uintptr_t start;
    size_t size;
    const char *kind; /* NULL for memory that the program has registered */
    bool device_only;
    bool freed;
};

static const char DEVICE[] = "device";
static struct allocation allocations[SLOT_COUNT];
static struct jc_stack made_at[SLOT_COUNT];

static size_t slot_of(uintptr_t start)
{
    return (start * 0x9E3779B97F4A7C15U) >> (64 - SLOT_BITS);
}

static void add(uintptr_t start, size_t size, const char *kind)
{
    allocations[slot_of(start)] = (struct allocation){start, size, kind, kind == DEVICE, false};
    jc_stack_capture(&made_at[slot_of(start)]);
    jc_debug_add_allocation(start, size, kind == DEVICE);
}

static uintptr_t result_of(const struct jc_call *call, int argument)
{
    return *(const uintptr_t *)jc_call_word(call, argument);
}

void jc_allocations_add_device(const struct jc_call *call)
{
    add(result_of(call, 0), jc_call_word(call, 1), DEVICE);
}

void jc_allocations_add_pitched(const struct jc_call *call)
{
    add(result_of(call, 0), result_of(call, 1) * jc_call_word(call, 3), DEVICE);
}

void jc_allocations_add_shared(const struct jc_call *call)
{
    add(result_of(call, 0), jc_call_word(call, 1),
        strstr(call->function->name, "Managed") ? "managed" : "pinned");
}

void jc_allocations_add_registered(const struct jc_call *call)
{
    add(jc_call_word(call, 0), jc_call_word(call, 1), NULL);
}

void jc_allocations_add_earlier(uintptr_t start, size_t size)
{
    add(start, size, DEVICE);
}

void jc_allocations_each(void (*visit)(uintptr_t start, size_t size, const char *kind,
                                       void *context),
                         void *context)
{
    for (const struct allocation *each = allocations; each < allocations + SLOT_COUNT; each++)
        if (each->kind && each->size && !each->freed)
            visit(each->start, each->size, each->kind, context);
}

void jc_allocations_free(const struct jc_call *call)
{
    struct allocation *allocation = &allocations[slot_of(jc_call_word(call, 0))];

    if (allocation->start == jc_call_word(call, 0))
        allocation->freed = true;
    jc_debug_remove_allocation(jc_call_word(call, 0));
}

void jc_allocations_reset(void)
{
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        allocations[slot].freed = true;
}

/* A live allocation if there is one, since addresses are used again. */
static const struct allocation *containing(uintptr_t address)
{
    const struct allocation *found = NULL;

    for (const struct allocation *each = allocations; each < allocations + SLOT_COUNT; each++)
        if (address - each->start < each->size && (!found || found->freed))
            found = each;
    return found;
}

bool jc_allocations_overruns(uintptr_t address, size_t size)
{
    const struct allocation *allocation = containing(address);

    return allocation && allocation->device_only && !allocation->freed &&
           size > allocation->start + allocation->size - address;
}

/* Device memory is mapped on the host without access, and managed memory comes from /dev. */
static bool is_plain_host_memory(uintptr_t address)
{
    FILE *maps = fopen("/proc/self/maps", "re");
    char *line = NULL, *rest;
    size_t capacity = 0;
    bool is_host = false;

    while (maps && getline(&line, &capacity, maps) > 0) {
        uintptr_t start = strtoull(line, &rest, 16), end = strtoull(rest + 1, &rest, 16);

        if (start <= address && address < end)
            is_host = rest[1] == 'r' && !strstr(rest, " /dev/");
    }
    free(line);
    if (maps)
        fclose(maps);
    return is_host;
}

const char *jc_allocations_unfit_for_device(const void *pointer)
{
    const struct allocation *allocation = containing((uintptr_t)pointer);

    if (!pointer)
        return "a null pointer";
    if (allocation)
        return allocation->freed ? "memory that was already freed" : NULL;
    if (is_plain_host_memory((uintptr_t)pointer))
        return "a pointer to host memory, where one from cudaMalloc is needed";
    return NULL;
}

void jc_allocations_explain_request(const struct jc_call *call, int code, char *cause, size_t size)
{
    static const double MIB = 1 << 20;
    size_t wanted = jc_call_word(call, 1), available, total;

    if (code != CUDA_OUT_OF_MEMORY)
        return;
    if ((intptr_t)wanted < 0)
        snprintf(cause, size, "the size is %lld; an int may have overflowed", (long long)wanted);
    else if (!strstr(call->function->name, "Host") && !__real_cudaMemGetInfo(&available, &total))
        snprintf(cause, size, "it asked for %.0f MiB; the device has %.0f MiB free of %.0f",
                 (double)wanted / MIB, (double)available / MIB, (double)total / MIB);
}

void jc_allocations_explain_free(const struct jc_call *call, int code, char *cause, size_t size)
{
    uintptr_t address = jc_call_word(call, 0);
    const struct allocation *allocation = containing(address);

    if (code != CUDA_INVALID_VALUE)
        return;
    if (allocation && allocation->freed)
        snprintf(cause, size, "this memory was already freed");
    else if (allocation && allocation->start != address)
        snprintf(cause, size, "the pointer is %zu bytes into an allocation, not at its start",
                 address - allocation->start);
    else if (allocation)
        snprintf(cause, size, "use cudaFreeHost for pinned memory, and cudaFree for the device's");
    else if (is_plain_host_memory(address))
        snprintf(cause, size, "the pointer is to host memory that CUDA did not allocate");
}

static bool explain_range(const char *side, uintptr_t address, size_t count, bool on_device,
                          char *cause, size_t size)
{
    const struct allocation *allocation = containing(address);
    const char *problem = jc_allocations_unfit_for_device((const void *)address);

    if (problem && (on_device || allocation || !address))
        return snprintf(cause, size, "the %s is %s", side, problem) > 0;
    if (allocation && count > allocation->start + allocation->size - address)
        return snprintf(cause, size, "%zu bytes were asked for, but the %s has only %zu", count,
                        side, allocation->start + allocation->size - address) > 0;
    return false;
}

static bool is_device_only(uintptr_t address)
{
    const struct allocation *allocation = containing(address);

    return allocation && allocation->device_only && !allocation->freed;
}

void jc_allocations_explain_copy(const struct jc_call *call, int code, char *cause, size_t size)
{
    uintptr_t to = jc_call_word(call, 0), from = jc_call_word(call, 1);
    size_t count = jc_call_word(call, 2);
    int kind = (int)jc_call_word(call, 3);
    bool to_device = kind == HOST_TO_DEVICE || kind == DEVICE_TO_DEVICE;
    bool from_device = kind == DEVICE_TO_HOST || kind == DEVICE_TO_DEVICE;

    if (code != CUDA_INVALID_VALUE)
        return;
    if (to_device != from_device && is_device_only(to_device ? from : to) &&
        is_plain_host_memory(to_device ? to : from))
        snprintf(cause, size,
                 "the pointers are the wrong way round for %s; the destination is first",
                 to_device ? "cudaMemcpyHostToDevice" : "cudaMemcpyDeviceToHost");
    else if (!explain_range("destination", to, count, to_device, cause, size))
        explain_range("source", from, count, from_device, cause, size);
}

void jc_allocations_explain_fill(const struct jc_call *call, int code, char *cause, size_t size)
{
    if (code == CUDA_INVALID_VALUE)
        explain_range("destination", jc_call_word(call, 0), jc_call_word(call, 2), true, cause,
                      size);
}

static void describe_address(struct jc_event *event, const void *address)
{
    const struct allocation *allocation = containing((uintptr_t)address);

    if (!allocation || !(allocation->device_only || allocation->freed))
        return;
    jc_event_open_object(event, "allocation");
    jc_event_integer(event, "size", (long long)allocation->size);
    jc_event_integer(event, "offset", (long long)((uintptr_t)address - allocation->start));
    jc_event_bool(event, "freed", allocation->freed);
    jc_event_stack(event, &made_at[allocation - allocations]);
    jc_event_close(event);
}

__attribute__((constructor(102))) static void explain_crashes(void)
{
    jc_crash_set_hooks(&(struct jc_crash_hooks){.describe_address = describe_address});
}
