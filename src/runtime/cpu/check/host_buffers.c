/*
 * The heap's blocks are seen through the linker's --wrap, where a program's own wrapper wins. The
 * rewriter tells of the variables that a copy names.
 */
#include "cpu/check/host_buffers.h"

#include "cpu/check/finding.h"
#include "cpu/executor/block.h"
#include "cpu/util.h"

enum { SLOT_BITS = 8, SLOT_COUNT = 1 << SLOT_BITS };

struct buffer {
    uintptr_t start;
    size_t size;
    const char *made_by, *name;
};

/* A slot is chosen by address, and a collision forgets the older block. No lock is taken. */
static struct block {
    uintptr_t start;
    size_t size;
    const char *made_by;
    uintptr_t seal;
} blocks[SLOT_COUNT];

static __thread struct buffer variables[2];

static struct block *slot_of(const void *start)
{
    return &blocks[(uintptr_t)start * 0x9E3779B97F4A7C15U >> (64 - SLOT_BITS)];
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

static void *add_block(void *start, size_t size, const char *made_by)
{
    if (start)
        *slot_of(start) =
            (struct block){(uintptr_t)start, size, made_by, seal_of((uintptr_t)start, size)};
    return start;
}

static void drop_block(const void *start)
{
    if (slot_of(start)->start == (uintptr_t)start)
        slot_of(start)->size = 0;
}

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *start, size_t size);
void __real_free(void *start);

__attribute__((weak)) void *__wrap_malloc(size_t size)
{
    return add_block(__real_malloc(size), size, "malloc");
}

__attribute__((weak)) void *__wrap_calloc(size_t count, size_t size)
{
    return add_block(__real_calloc(count, size), count * size, "calloc");
}

__attribute__((weak)) void *__wrap_realloc(void *start, size_t size)
{
    drop_block(start);
    return add_block(__real_realloc(start, size), size, "realloc");
}

__attribute__((weak)) void __wrap_free(void *start)
{
    drop_block(start);
    __real_free(start);
}

/* Weak, so as not to bring libstdc++ into a program that needs nothing else of it. */
#define WRAP_NEW(name, made_by)                                                                    \
    __attribute__((weak)) void *__real_##name(size_t size);                                        \
    __attribute__((weak)) void *__wrap_##name(size_t size)                                         \
    {                                                                                              \
        return add_block(__real_##name ? __real_##name(size) : jc_calloc(1, size), size, made_by); \
    }
/* The size is that of the forms of delete which take one, and anything for the others. */
#define WRAP_DELETE(name)                                                                          \
    __attribute__((weak)) void __real_##name(void *start, size_t size);                            \
    __attribute__((weak)) void __wrap_##name(void *start, size_t size)                             \
    {                                                                                              \
        drop_block(start);                                                                         \
        if (__real_##name)                                                                         \
            __real_##name(start, size);                                                            \
        else                                                                                       \
            __real_free(start);                                                                    \
    }

WRAP_NEW(_Znwm, "new or a container")
WRAP_NEW(_Znam, "new[]")
WRAP_DELETE(_ZdlPv)
WRAP_DELETE(_ZdaPv)
WRAP_DELETE(_ZdlPvm)
WRAP_DELETE(_ZdaPvm)

void jc_host_variable(int argument, const void *start, size_t size, const char *name)
{
    variables[argument] = (struct buffer){(uintptr_t)start, size, "variable", name};
}

void jc_host_buffers_end_call(void)
{
    variables[0].start = variables[1].start = 0;
}

/* The buffer that the range starts in and runs out of. */
static bool find_overrun(uintptr_t start, size_t size, struct buffer *found)
{
    for (size_t i = 0; i < SLOT_COUNT; i++) {
        if (start - blocks[i].start >= blocks[i].size)
            continue;

        struct block block = blocks[i];
        *found = (struct buffer){block.start, block.size, block.made_by, NULL};
        if (start - block.start < block.size && block.seal == seal_of(block.start, block.size))
            return size > block.start + block.size - start;
    }
    for (size_t i = 0; i < 2; i++) {
        *found = variables[i];
        if (found->start == start && size > found->size)
            return true;
    }
    return false;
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
    jc_event_close(event);
}

size_t jc_host_buffers_fit(const char *call, const void *start, size_t size, bool is_write)
{
    struct overrun overrun;
    struct jc_stack stack;

    if (jc_program.checks == JC_CHECKS_OFF || jc_self || jc_allocation_near(start) ||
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
    return overrun.buffer.size - overrun.offset;
}
