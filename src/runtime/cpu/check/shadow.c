/* Who last used each word of global memory: every word under --check, and else recent ones. */
#include "cpu/check/shadow.h"

#include "common/event.h"
#include "cpu/hardware.h"
#include "cpu/memory/arena.h"
#include "cpu/util.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Words that share an entry take it from each other, which can only hide a race. */
enum { TABLE_BITS = 13, TABLE_WORDS = 1 << TABLE_BITS, RUN_WORDS = 1024 };

static struct jc_sampled_word table[TABLE_WORDS];
static uint32_t grid;
static atomic_size_t cell_bytes;

void jc_shadow_begin_grid(void)
{
    grid++;
}

static size_t cell_count(const struct jc_allocation *allocation)
{
    /* A registered range need not start on a word. */
    return allocation->size / 4 + 2;
}

void jc_shadow_detach(struct jc_allocation *allocation)
{
    if (allocation->cells)
        cell_bytes -= cell_count(allocation) * sizeof(struct jc_cell);
    free(allocation->cells);
    allocation->cells = NULL;
}

static struct jc_cell *cells_of(struct jc_allocation *allocation)
{
    static atomic_flag has_told = ATOMIC_FLAG_INIT;
    size_t bytes = cell_count(allocation) * sizeof(struct jc_cell);

    if (allocation->cells)
        return allocation->cells;
    if (cell_bytes + bytes <= jc_hardware()->totalGlobalMem / 2)
        allocation->cells = calloc(bytes, 1);
    if (allocation->cells) {
        cell_bytes += bytes;
    } else if (!atomic_flag_test_and_set(&has_told)) {
        struct jc_stack stack;

        jc_origin_to_stack(&allocation->made, &stack);
        jc_event_note("This allocation is too large to be checked for races, which takes eight "
                      "times its memory. Try a smaller problem.",
                      &stack);
    }
    return allocation->cells;
}

/* Neighbours stay together, for the cache's sake. The device's own addresses count from the arena,
   so that the same words collide in every run. */
static struct jc_sampled_word *entry_for(uintptr_t address)
{
    uint64_t word = (address - jc_arena.base) / 4;
    uint64_t run = word / RUN_WORDS * 0x9E3779B97F4A7C15U >> (64 - TABLE_BITS);

    return &table[(run + word) % TABLE_WORDS];
}

static struct jc_cell *open_sampled(uintptr_t address)
{
    struct jc_sampled_word *word = entry_for(address);

    while (__atomic_test_and_set(&word->is_locked, __ATOMIC_ACQUIRE))
        sched_yield();
    if (word->address != address || word->grid != grid) {
        word->cell = (struct jc_cell){0};
        word->address = address;
        word->grid = grid;
        word->original = jc_word_at(address);
        word->was_tested = false;
    }
    return &word->cell;
}

struct jc_cell *jc_shadow_open(struct jc_allocation *allocation, const void *address)
{
    if (jc_program.checks != JC_CHECKS_ALL)
        return open_sampled((uintptr_t)address / 4 * 4);

    struct jc_cell *cells = cells_of(allocation);
    return cells ? cells + ((uintptr_t)address / 4 - allocation->start / 4) : NULL;
}

struct jc_sampled_word *jc_shadow_sampled(struct jc_cell *cell)
{
    return (uintptr_t)cell - (uintptr_t)table < sizeof table ? (struct jc_sampled_word *)cell
                                                             : NULL;
}

void jc_shadow_close(struct jc_cell *cell)
{
    struct jc_sampled_word *word = jc_shadow_sampled(cell);

    if (word)
        __atomic_clear(&word->is_locked, __ATOMIC_RELEASE);
}
