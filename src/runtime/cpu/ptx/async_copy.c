/*
 * cp.async. The source is read at once, and the data arrives as late as it may: at the wait that
 * covers it, or at the thread's end. Until then, any other access to its place is a race.
 */
#include "cpu/check/access.h"
#include "cpu/check/quick.h"
#include "cpu/check/race.h"
#include "cpu/check/rivals.h"
#include "cpu/check/shared.h"
#include "cpu/ptx/thread.h"

#include <stdlib.h>
#include <string.h>

static struct jc_async_copies *own_copies(void)
{
    struct jc_ptx_block *state = jc_ptx_block();

    return &state->copies[jc_self->thread->number];
}

static void add(struct jc_async_copy copy)
{
    struct jc_async_copies *copies = own_copies();

    if (copies->count == copies->capacity) {
        copies->capacity = 2 * copies->capacity + 4;
        copies->items = realloc(copies->items, copies->capacity * sizeof copy);
        if (!copies->items)
            jc_die("ran out of memory");
    }
    copies->items[copies->count++] = copy;
}

/* The race check's records of the destination; NULL if it has none, or is out of bounds. */
static struct jc_cell *cells_of(const struct jc_async_copy *copy)
{
    const struct jc_region *region =
        jc_program.checks == JC_CHECKS_OFF ? NULL : jc_shared_region(jc_self, copy->to);

    if (!region || !jc_shared_holds(region, copy->to, copy->size))
        return NULL;

    size_t offset = (uintptr_t)copy->to - region->base;
    return region->uses[offset] == JC_BYTE_UNCHECKED ? NULL : region->cells + offset / 4;
}

/* The data may also arrive at once. The race check judges a write by its effect, so it is tried. */
static void claim(const struct jc_async_copy *copy, struct jc_cell *cells)
{
    char before[sizeof copy->data];

    if (jc_race_is_pending(jc_self, &cells->write) || memcmp(copy->to, copy->data, copy->size) == 0)
        return;
    jc_race_check(jc_self, cells,
                  &(struct jc_access){copy->to, copy->size, true, .site = copy->site});
    memcpy(before, copy->to, copy->size);
    memcpy(copy->to, copy->data, copy->size);
    if (jc_self->checks.suspect.address)
        jc_rivals_settle(jc_self, NULL);
    memcpy(copy->to, before, copy->size);
    for (size_t word = 0; word < copy->size / 4; word++)
        jc_race_keep_pending(&cells[word]);
}

static void arrive(const struct jc_async_copy *copy)
{
    struct jc_cell *cells = cells_of(copy);

    for (size_t word = 0; cells && word < copy->size / 4; word++)
        if (jc_race_is_pending(jc_self, &cells[word].write))
            cells[word].write = (struct jc_visit){0};
    if (jc_access_check(copy->to, copy->size, true, JC_MANNER_PLAIN, copy->site))
        memcpy(copy->to, copy->data, copy->size);
}

void jc_ptx_copy_async(char *to, char *from, uint32_t size, uint32_t source_size)
{
    struct jc_async_copy copy = {to, JC_CALLER, .size = size};

    if ((size != 4 && size != 8 && size != 16) || source_size > size)
        jc_kernel_fault(cudaErrorIllegalInstruction,
                        "cp.async copies 4, 8 or 16 bytes and reads no more than it copies; this "
                        "one copies %u and reads %u",
                        size, source_size);
    jc_ptx_aligned(to, size);
    if (source_size) {
        jc_ptx_aligned(from, size);
        if (jc_quick_passes(from, source_size, false) ||
            jc_access_check(from, source_size, false, JC_MANNER_PLAIN, copy.site))
            memcpy(copy.data, from, source_size);
    }
    jc_rivals_note_copy(jc_self, copy.site);
    jc_block_know_thread(jc_self);

    struct jc_cell *cells = cells_of(&copy);
    if (cells)
        claim(&copy, cells);
    /* An overrun is reported at the copy's own line, rather than at the wait's. */
    if (cells || jc_access_check(to, size, true, JC_MANNER_PLAIN, copy.site))
        add(copy);
}

void jc_ptx_commit_copies(void)
{
    add((struct jc_async_copy){0});
}

static void deliver(struct jc_async_copies *copies, size_t count)
{
    if (!count)
        return;
    for (const struct jc_async_copy *copy = copies->items; copy < copies->items + count; copy++)
        if (copy->to)
            arrive(copy);
    copies->count -= count;
    memmove(copies->items, copies->items + count, copies->count * sizeof *copies->items);
}

void jc_ptx_await_copies(uint32_t groups_left)
{
    struct jc_async_copies *copies = own_copies();
    size_t count = copies->count;

    while (count && (copies->items[count - 1].to || groups_left-- > 0))
        count--;
    deliver(copies, count);
}

void jc_ptx_finish_copies(void)
{
    struct jc_async_copies *copies = own_copies();

    deliver(copies, copies->count);
}
