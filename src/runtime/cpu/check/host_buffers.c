/*
 * The heap's blocks are seen through the linker's --wrap, where a program's own wrapper wins. The
 * rewriter tells of the variables that a copy names.
 */
#include "cpu/check/host_buffers.h"

#include "cpu/check/finding.h"
#include "cpu/executor/block.h"
#include "cpu/util.h"

#include <dlfcn.h>
#include <string.h>

enum { SLOT_COUNT = 8192, SLOTS_TRIED = 4, LARGE_COUNT = 64, LARGE_BYTES = 2048 };
enum { SMALLEST_PAGE = 4096 };

struct buffer {
    uintptr_t start;
    size_t size;
    const char *made_by, *name;
    const void *site; /* of the call that made it */
};

/* No lock is taken. A record whose size is 0 is free. */
struct block {
    uintptr_t start;
    size_t size;
    const char *made_by;
    const void *site;
    uintptr_t seal;
};

/* All blocks by their starts, while there is room; and recent large ones, which copies take in
 * parts. */
static struct block blocks[SLOT_COUNT + SLOTS_TRIED], large_blocks[LARGE_COUNT];

static __thread struct buffer variables[2];

bool (*jc_host_buffers_find_kept)(uintptr_t address, uintptr_t *start, size_t *size);

/* Neighbours stay together, so that a program with few blocks touches little of the table. */
static struct block *first_slot(uintptr_t start)
{
    return &blocks[((start >> 5) + (start >> 18)) % SLOT_COUNT];
}

static struct block *large_slot(uintptr_t start)
{
    return &large_blocks[(start * 0x9E3779B97F4A7C15U >> 40) % LARGE_COUNT];
}

/*
 * Tells a good record from one that two threads have mixed, or whose block a library has freed
 * unseen: the word before a block is where the allocator keeps its size.
 */
__attribute__((no_sanitize("address"))) static uintptr_t seal_of(uintptr_t start, size_t size)
{
    enum { FLAG_BITS = 7 };

    return start ^ size << 16 ^ (((const size_t *)start)[-1] & ~(size_t)FLAG_BITS) << 32;
}

static void drop_block(const void *memory)
{
    uintptr_t start = (uintptr_t)memory;

    for (struct block *slot = first_slot(start), *end = slot + SLOTS_TRIED; slot < end; slot++)
        if (slot->start == start)
            slot->size = 0;
    if (large_slot(start)->start == start)
        large_slot(start)->size = 0;
}

static void *add_block(void *memory, size_t size, const char *made_by, const void *site)
{
    uintptr_t start = (uintptr_t)memory;

    if (!memory)
        return NULL;

    struct block block = {start, size, made_by, site, seal_of(start, size)};
    struct block *slot = first_slot(start), *last = slot + SLOTS_TRIED - 1;
    drop_block(memory);
    while (slot->size && slot < last)
        slot++;
    if (!slot->size || size > slot->size)
        *slot = block;
    if (size >= LARGE_BYTES)
        *large_slot(start) = block;
    return memory;
}

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *start, size_t size);
void *__real_aligned_alloc(size_t alignment, size_t size);
int __real_posix_memalign(void **start, size_t alignment, size_t size);
void __real_free(void *start);

__attribute__((weak)) void *__wrap_malloc(size_t size)
{
    return add_block(__real_malloc(size), size, "malloc", JC_CALLER);
}

__attribute__((weak)) void *__wrap_calloc(size_t count, size_t size)
{
    return add_block(__real_calloc(count, size), count * size, "calloc", JC_CALLER);
}

__attribute__((weak)) void *__wrap_realloc(void *start, size_t size)
{
    drop_block(start);
    return add_block(__real_realloc(start, size), size, "realloc", JC_CALLER);
}

__attribute__((weak)) void *__wrap_aligned_alloc(size_t alignment, size_t size)
{
    return add_block(__real_aligned_alloc(alignment, size), size, "aligned_alloc", JC_CALLER);
}

__attribute__((weak)) int __wrap_posix_memalign(void **start, size_t alignment, size_t size)
{
    int failure = __real_posix_memalign(start, alignment, size);

    if (!failure)
        add_block(*start, size, "posix_memalign", JC_CALLER);
    return failure;
}

__attribute__((weak)) void __wrap_free(void *start)
{
    drop_block(start);
    __real_free(start);
}

/* A program's own new may give memory with no readable word before it. */
void *jc_host_buffers_add_object(void *memory, size_t size, const char *made_by, const void *site)
{
    bool may_start_mapping = (uintptr_t)memory % SMALLEST_PAGE == 0 || jc_allocation_near(memory);

    return may_start_mapping ? memory : add_block(memory, size, made_by, site);
}

void jc_host_buffers_drop_object(const void *memory)
{
    drop_block(memory);
}

void jc_host_variable(int argument, const void *start, size_t size, const char *name)
{
    variables[argument] = (struct buffer){(uintptr_t)start, size, "variable", name, NULL};
}

void jc_host_buffers_end_call(void)
{
    variables[0].start = variables[1].start = 0;
}

static bool find_among(const struct block *slots, size_t count, uintptr_t address,
                       struct buffer *found)
{
    for (size_t i = 0; i < count; i++) {
        if (address - slots[i].start >= slots[i].size)
            continue;

        struct block block = slots[i];
        *found = (struct buffer){block.start, block.size, block.made_by, NULL, block.site};
        if (address - block.start < block.size && block.seal == seal_of(block.start, block.size))
            return true;
    }
    return false;
}

static bool find_named(uintptr_t address, struct buffer *found)
{
    *found = variables[variables[0].start != address];
    return found->start == address && found->size && found->size != SIZE_MAX;
}

static bool find_static(uintptr_t address, struct buffer *found)
{
    const struct jc_variable *variable =
        jc_module_host_data((const void *)address, JC_VARIABLE_HOST);

    if (variable)
        *found = (struct buffer){variable->address, variable->size, .made_by = "static"};
    return variable != NULL;
}

static bool find_kept(uintptr_t address, struct buffer *found)
{
    const struct buffer *named = &variables[variables[0].start != address];

    *found = (struct buffer){.made_by = "variable"};
    if (!jc_host_buffers_find_kept ||
        !jc_host_buffers_find_kept(address, &found->start, &found->size))
        return false;
    found->name = named->start == found->start ? named->name : NULL;
    return true;
}

/* All that is known of a local array is that it ends before the next frame's links. */
__attribute__((no_sanitize("address"))) static bool find_in_frame(uintptr_t address, size_t size,
                                                                  struct buffer *found)
{
    const uintptr_t *frame = __builtin_frame_address(0);
    uintptr_t bottom, top;
    Dl_info unused;

    jc_stack_bounds(&bottom, &top);
    if (address - bottom >= top - bottom || (uintptr_t)frame - bottom >= top - bottom)
        return false;
    /* Code without frame pointers leaves anything there, so each step is checked. */
    while ((uintptr_t)frame <= address) {
        if (frame[0] <= (uintptr_t)frame || frame[0] > top - 2 * sizeof *frame ||
            frame[0] % sizeof *frame != 0)
            return false;
        frame = (const uintptr_t *)frame[0];
    }
    *found = (struct buffer){address, (uintptr_t)frame - address, .made_by = "frame"};
    return size > found->size && dladdr((const void *)frame[1], &unused) &&
           jc_is_read_only((const void *)frame[1]);
}

/* The buffer that the range starts in and runs out of. */
static bool find_overrun(uintptr_t start, size_t size, struct buffer *found)
{
    return (find_named(start, found) || find_among(first_slot(start), SLOTS_TRIED, start, found) ||
            find_among(large_blocks, LARGE_COUNT, start, found) || find_static(start, found) ||
            find_kept(start, found) || find_in_frame(start, size, found)) &&
           size > found->start + found->size - start;
}

struct overrun {
    struct buffer buffer;
    size_t offset;
};

static void add_buffer(struct jc_event *event, const void *context)
{
    const struct overrun *overrun = context;

    jc_finding_open_allocation(event, overrun->buffer.made_by, overrun->buffer.size,
                               overrun->offset);
    jc_event_string(event, "name", overrun->buffer.name);
    if (overrun->buffer.site)
        jc_event_stack(event, &(struct jc_stack){1, {(void *)overrun->buffer.site}});
    jc_event_close(event);
}

size_t jc_host_buffers_fit(const char *call, const void *start, size_t size, bool is_write)
{
    struct overrun overrun;
    struct jc_stack stack;

    if (jc_program.checks == JC_CHECKS_OFF || jc_self || !size || jc_allocation_near(start) ||
        !find_overrun((uintptr_t)start, size, &overrun.buffer))
        return size;
    overrun.offset = (uintptr_t)start - overrun.buffer.start;
    jc_capture_stack(&stack);
    jc_finding_report(&(struct jc_finding){.kind = "host_overrun",
                                           .warns = true,
                                           .site = (const void *)jc_stack_hash(&stack),
                                           .stack = &stack,
                                           .action = is_write ? "write" : "read",
                                           .call = call,
                                           .size = size,
                                           .describe = add_buffer,
                                           .context = &overrun});
    /* Whatever lies between a local array and the end of its frame must not be overwritten. */
    if (is_write && strcmp(overrun.buffer.made_by, "frame") == 0)
        return 0;
    return overrun.buffer.size - overrun.offset;
}
