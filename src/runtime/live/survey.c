/*
 * Any word that could be a pointer counts as one. It is followed a few steps, through the start of
 * blocks on the heap and through small allocations: enough for a container or a class that owns
 * device memory.
 */
#include "live/survey.h"

#include "common/event.h"
#include "live/device.h"
#include "live/request.h"
#include "live/variables.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { HOPS = 3, MOST_WORDS = 512, HEAP_ALIGNMENT = 16, MOST_READS = 20000 };

struct block {
    struct jc_block_of_memory memory;
    bool is_reached;
};

struct survey {
    struct block *blocks;
    size_t count, capacity;
    int pipe[2];
    int reads_left;
};

struct search {
    uintptr_t address;
    struct jc_block_of_memory found;
};

static void add_size(const struct jc_block_of_memory *block, void *total)
{
    *(size_t *)total += block->size;
}

size_t jc_survey_bytes_held(void)
{
    size_t total = 0;

    jc_live_device_each_block(add_size, &total);
    return total;
}

static void look_for(const struct jc_block_of_memory *block, void *context)
{
    struct search *search = context;

    if (search->address - block->start < block->size)
        search->found = *block;
}

/* These two serve include/jc_result.h. Returns the kind of memory, or NULL if it is unknown. */
const char *jc_live_pointee(const void *pointer, size_t *bytes)
{
    struct search search = {.address = (uintptr_t)pointer};

    jc_live_device_each_block(look_for, &search);
    *bytes = search.found.start + search.found.size - search.address;
    return search.found.kind;
}

bool jc_live_read(void *to, const void *from, size_t size)
{
    return jc_live_device_copy(to, from, size);
}

static void collect(const struct jc_block_of_memory *block, void *context)
{
    struct survey *survey = context;

    if (survey->count == survey->capacity) {
        survey->capacity = 2 * survey->capacity + 64;
        survey->blocks = realloc(survey->blocks, survey->capacity * sizeof *survey->blocks);
        if (!survey->blocks)
            abort();
    }
    survey->blocks[survey->count++] = (struct block){.memory = *block};
}

static int by_start(const void *left, const void *right)
{
    uintptr_t one = ((const struct block *)left)->memory.start;
    uintptr_t other = ((const struct block *)right)->memory.start;

    return (one > other) - (one < other);
}

static int against_address(const void *address, const void *element)
{
    const struct jc_block_of_memory *block = element;
    uintptr_t wanted = *(const uintptr_t *)address;

    return (wanted >= block->start + block->size) - (wanted < block->start);
}

/* Through a pipe, which refuses a bad address where a copy would crash. */
static bool read_host(const struct survey *survey, uintptr_t address, void *bytes, size_t size)
{
    ssize_t got = write(survey->pipe[1], (const void *)address, size);

    return got > 0 && read(survey->pipe[0], bytes, size) == (ssize_t)size;
}

/* glibc puts a block's size before it. Anywhere else, that word is seldom a likely size. */
static size_t read_heap_block(const struct survey *survey, uintptr_t address, uintptr_t *words)
{
    size_t size;

    if (address % HEAP_ALIGNMENT || !read_host(survey, address - sizeof size, &size, sizeof size) ||
        size / HEAP_ALIGNMENT < 2 || size >> 40)
        return 0;

    size_t count = size / HEAP_ALIGNMENT * HEAP_ALIGNMENT / sizeof *words - 1;
    count = count < MOST_WORDS ? count : MOST_WORDS;
    return read_host(survey, address, words, count * sizeof *words) ? count : 0;
}

static void follow(struct survey *survey, const uintptr_t *words, size_t count, int hops)
{
    for (const uintptr_t *word = words; word < words + count; word++) {
        if (*word >> 32 == 0 || *word >> 48)
            continue;

        struct block *block =
            bsearch(word, survey->blocks, survey->count, sizeof *block, against_address);
        uintptr_t next[MOST_WORDS];
        size_t found = 0;

        if (block && block->is_reached)
            continue;
        if (block)
            block->is_reached = true;
        if (!hops || *word % sizeof *word || survey->reads_left-- <= 0)
            continue;
        if (!block)
            found = read_heap_block(survey, *word, next);
        else if (block->memory.size <= sizeof next &&
                 jc_live_device_copy(next, (const void *)block->memory.start, block->memory.size))
            found = block->memory.size / sizeof *next;
        /* A block's last word is often beyond its object, and holds what an earlier one left. */
        if (found) {
            follow(survey, next, found - 1, hops - 1);
            follow(survey, next + found - 1, 1, 0);
        }
    }
}

static void send_pointee(const char *number, const uintptr_t *word)
{
    struct jc_event event;
    size_t bytes;
    const char *kind = jc_live_pointee((const void *)*word, &bytes);

    if (!kind)
        return;
    jc_event_begin(&event, JC_EVENT_POINTEE);
    jc_event_integer(&event, "number", strtol(number, NULL, 10));
    jc_event_integer(&event, "bytes", (long long)bytes);
    jc_event_string(&event, "kind", kind);
    jc_event_send(&event);
}

void jc_survey_send(void)
{
    struct survey survey = {.pipe = {-1, -1}, .reads_left = MOST_READS};
    size_t held = 0, unreached = 0;
    struct jc_event event;

    jc_live_device_each_block(collect, &survey);
    if (survey.count && pipe2(survey.pipe, O_CLOEXEC | O_NONBLOCK) == 0) {
        qsort(survey.blocks, survey.count, sizeof *survey.blocks, by_start);
        JC_REQUEST_FOREACH("current", number) {
            uintptr_t *words;
            size_t count = jc_variables_words(jc_variables_find(number), &words);

            follow(&survey, words, count, HOPS);
            if (count == 1)
                send_pointee(number, words);
        }
        close(survey.pipe[0]);
        close(survey.pipe[1]);
    }
    for (const struct block *block = survey.blocks; block < survey.blocks + survey.count; block++) {
        held += block->memory.size;
        unreached += block->is_reached ? 0 : block->memory.size;
    }
    jc_event_begin(&event, JC_EVENT_MEMORY);
    jc_event_integer(&event, "held", (long long)held);
    jc_event_integer(&event, "allocations", (long long)survey.count);
    jc_event_integer(&event, "unreached", (long long)unreached);
    jc_event_send(&event);
    free(survey.blocks);
}
