/* Which bytes of device memory have never been written. */
#include "cpu/check/unwritten.h"

#include "cpu/check/race.h"
#include "cpu/check/scrutiny.h"
#include "cpu/memory/guard.h"
#include "cpu/util.h"

#include <stdlib.h>
#include <string.h>

enum { END_BYTES = 64 * 1024, ALLOCATIONS_ALWAYS_PICKED = 16, WHOLE_WORD = 0xf };

static bool is_complete(void)
{
    return jc_program.checks == JC_CHECKS_ALL;
}

static bool is_wanted(const struct jc_allocation *allocation)
{
    struct jc_stack stack;

    if (allocation->type != cudaMemoryTypeDevice || allocation->variable ||
        allocation->source == JC_HEAP_ITSELF || jc_guard_is_lifted())
        return false;
    jc_origin_to_stack(&allocation->made, &stack);
    return jc_scrutiny_picks(jc_stack_hash(&stack), ALLOCATIONS_ALWAYS_PICKED);
}

void jc_unwritten_attach(struct jc_allocation *allocation)
{
    size_t size = jc_round_up(allocation->size, 4);
    bool is_whole = is_complete() || size <= 2 * (size_t)END_BYTES;
    size_t head = is_whole ? size : END_BYTES, tail = is_whole ? size : size - END_BYTES;

    if (is_wanted(allocation))
        allocation->unwritten = calloc(1, sizeof *allocation->unwritten + (head + size - tail) / 4);
    if (!allocation->unwritten)
        return;
    allocation->unwritten->head = head;
    allocation->unwritten->tail = tail;
    allocation->unwritten->blocks_before = jc_race_blocks_so_far();
    jc_device_access_begin();
    memset((void *)allocation->start, JC_FILLER & 0xff, head);
    memset((void *)(allocation->start + tail), JC_FILLER & 0xff, size - tail);
    jc_device_access_end();
}

void jc_unwritten_detach(struct jc_allocation *allocation)
{
    free(allocation->unwritten);
    allocation->unwritten = NULL;
}

static bool is_followed(const struct jc_allocation *allocation)
{
    return allocation && allocation->unwritten && !allocation->unwritten->is_all_written;
}

/* NULL between the two ends. */
static unsigned char *record_of(const struct jc_allocation *allocation, size_t offset)
{
    struct jc_unwritten *unwritten = allocation->unwritten;

    if (offset >= unwritten->head && offset < unwritten->tail)
        return NULL;
    if (offset >= unwritten->tail)
        offset -= unwritten->tail - unwritten->head;
    return &unwritten->words[offset / 4];
}

/* The bits for the bytes of the word at `word` that lie in [first, end). */
static unsigned bytes_of(size_t word, size_t first, size_t end)
{
    unsigned low = first > word ? (unsigned)(first - word) : 0;
    unsigned high = end < word + 4 ? (unsigned)(end - word) : 4;

    return (1U << high) - (1U << low);
}

/* Another core may be storing to the word, once it has seen the record. */
static void clear_word(uintptr_t address, unsigned char *record)
{
    uint32_t filler = JC_FILLER;

    __atomic_compare_exchange_n((uint32_t *)address, &filler, 0, false, __ATOMIC_SEQ_CST,
                                __ATOMIC_SEQ_CST);
    __atomic_store_n(record, WHOLE_WORD, __ATOMIC_RELEASE);
}

enum use { WRITE, WRITE_AMONG_ZEROS, READ_ZEROS };

static void use_range(const struct jc_allocation *allocation, const void *start, size_t size,
                      enum use use)
{
    size_t first = (uintptr_t)start - allocation->start, end = first + size;

    for (size_t word = first / 4 * 4; word < end; word += 4) {
        unsigned char *record = record_of(allocation, word);
        unsigned bytes = bytes_of(word, first, end);

        if (!record)
            word = allocation->unwritten->tail - 4;
        else if (use == WRITE || (use == WRITE_AMONG_ZEROS && bytes == WHOLE_WORD))
            *record |= bytes;
        else if (!__atomic_load_n(record, __ATOMIC_ACQUIRE))
            clear_word(allocation->start + word, record);
    }
}

static void finish(struct jc_allocation *allocation)
{
    allocation->unwritten->is_all_written = true;
    jc_allocation_watch(allocation);
}

void jc_unwritten_give_up(struct jc_allocation *allocation)
{
    if (!is_followed(allocation))
        return;
    jc_device_access_begin();
    use_range(allocation, (const void *)allocation->start, allocation->size, READ_ZEROS);
    jc_device_access_end();
    finish(allocation);
}

void jc_unwritten_excuse_padding(struct jc_allocation *allocation, size_t pitch, size_t width)
{
    width = jc_round_up(width, 4);
    if (!is_followed(allocation))
        return;
    jc_device_access_begin();
    for (size_t row = 0; row < allocation->size; row += pitch)
        jc_unwritten_expose(allocation, (const char *)allocation->start + row + width,
                            pitch - width);
    jc_device_access_end();
}

void jc_unwritten_mark(struct jc_allocation *allocation, const void *start, size_t size)
{
    if (!is_followed(allocation) || !size)
        return;
    if (size == allocation->size)
        finish(allocation);
    else
        use_range(allocation, start, size, is_complete() ? WRITE : WRITE_AMONG_ZEROS);
}

void jc_unwritten_expose(struct jc_allocation *allocation, const void *start, size_t size)
{
    if (is_followed(allocation) && size && !is_complete())
        use_range(allocation, start, size, READ_ZEROS);
}

static bool is_written(const struct jc_allocation *allocation, size_t offset)
{
    const unsigned char *record = record_of(allocation, offset);

    return !record || *record >> offset % 4 & 1;
}

void jc_unwritten_copy(struct jc_allocation *to, const void *to_start, struct jc_allocation *from,
                       const void *from_start, size_t size)
{
    if (!is_complete() || !is_followed(to) || !is_followed(from)) {
        jc_unwritten_expose(from, from_start, size);
        jc_unwritten_mark(to, to_start, size);
        return;
    }
    for (size_t i = 0; i < size; i++)
        if (is_written(from, (uintptr_t)from_start - from->start + i))
            use_range(to, (const char *)to_start + i, 1, WRITE);
}

bool jc_unwritten_is_all(const struct jc_allocation *allocation, const void *start, size_t size)
{
    const unsigned char *bytes = start;
    size_t same = 0;

    if (!is_followed(allocation) || size == 0)
        return false;
    while (same < size && !is_written(allocation, (uintptr_t)start - allocation->start + same) &&
           bytes[same] == (JC_FILLER & 0xff))
        same++;
    return same == size;
}

const char *jc_unwritten_find(const struct jc_allocation *allocation, const char *start,
                              size_t size)
{
    for (const char *at = start; at < start + size; at++) {
        if (!record_of(allocation, (uintptr_t)at - allocation->start))
            at = (const char *)allocation->start + allocation->unwritten->tail;
        if (at < start + size && jc_unwritten_is_all(allocation, at, 1))
            return at;
    }
    return NULL;
}

const char *jc_unwritten_find_word(const struct jc_allocation *allocation, const char *start,
                                   size_t size)
{
    const char *base = (const char *)allocation->start;
    size_t first = (size_t)(start - base);

    for (size_t word = jc_round_up(first, 4); word + 4 <= first + size; word += 4) {
        if (!record_of(allocation, word))
            word = allocation->unwritten->tail - 4;
        else if (jc_word_at(allocation->start + word) == JC_FILLER &&
                 jc_unwritten_is_all(allocation, base + word, 4))
            return base + word;
    }
    return NULL;
}

void jc_unwritten_hide_filler(const struct jc_allocation *allocation, const char *start,
                              size_t size, char *copy)
{
    if (!is_followed(allocation) || is_complete())
        return;
    for (size_t i = 0; i < size; i++)
        if (jc_unwritten_find_word(allocation, start + i - (uintptr_t)(start + i) % 4, 4))
            copy[i] = 0;
}

bool jc_unwritten_is_untouched(const struct jc_allocation *allocation)
{
    const char *start = (const char *)allocation->start;
    size_t head = allocation->unwritten->head, tail = allocation->unwritten->tail;

    if (head >= allocation->size)
        return jc_unwritten_is_all(allocation, start, allocation->size);
    return jc_unwritten_is_all(allocation, start, head) &&
           jc_unwritten_is_all(allocation, start + tail, allocation->size - tail);
}
