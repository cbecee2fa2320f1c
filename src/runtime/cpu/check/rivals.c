/* Decides what to make of two accesses that nothing puts in order, and reports a race. */
#include "cpu/check/rivals.h"

#include "cpu/check/finding.h"
#include "cpu/check/harmless.h"
#include "cpu/check/scrutiny.h"
#include "cpu/hardware.h"

#include <string.h>

static const char *action_of(const struct jc_visit *visit, bool is_write)
{
    return visit->manner >= JC_MANNER_COUNTING ? "atomic" : is_write ? "write" : "read";
}

void jc_rivals_note_copy(struct jc_block *block, const void *site)
{
    block->checks.copy_sites[(uintptr_t)site % JC_COPY_SITES] = site;
}

static bool is_copy(const struct jc_block *block, uintptr_t site)
{
    return (uintptr_t)block->checks.copy_sites[site % JC_COPY_SITES] == site;
}

static void report(struct jc_block *block, struct jc_finding finding, const struct jc_visit *other,
                   bool other_wrote)
{
    if (jc_race_has_run_out(block))
        return;
    finding.kind = "race";
    finding.is_shared = !finding.allocation;
    if (finding.is_shared &&
        (is_copy(block, (uintptr_t)finding.site) || is_copy(block, other->site)))
        finding.pattern = "async_copy";
    finding.warns = !finding.is_shared;
    finding.blocks = jc_launch_blocks(block->launch);
    finding.other = (struct jc_other){
        action_of(other, other_wrote),
        (const void *)(uintptr_t)other->site,
        jc_launch_coordinates(other->thread, jc_block_size),
        jc_launch_coordinates(jc_race_block_of(other), jc_grid_size),
    };
    jc_finding_report(&finding);
}

/* The bytes of a word that the visit was to. */
static uint32_t part_of(uint32_t word, const struct jc_visit *visit)
{
    uint32_t part = 0;

    for (int byte = 3; byte >= 0; byte--)
        if (visit->bytes >> byte & 1)
            part = part << 8 | (word >> 8 * byte & 0xff);
    return part;
}

/* A default run speaks only of a write that a read can be the worse for. */
static bool matters_to_reader(struct jc_cell *cell, const struct jc_visit *write)
{
    const struct jc_sampled_word *word = jc_shadow_sampled(cell);

    if (!word || write->manner >= JC_MANNER_COUNTING)
        return true;

    uint32_t value = part_of(jc_word_at(word->address), write);
    return value != part_of(word->original, write) &&
           !jc_harmless_is_flag(word, write->site, value);
}

void jc_rivals_judge_read(struct jc_block *block, struct jc_cell *cell,
                          const struct jc_access *access, const void *address)
{
    if ((cell->write.manner == JC_MANNER_COUNTING &&
         jc_harmless_is_peek((uintptr_t)access->site)) ||
        !matters_to_reader(cell, &cell->write))
        return;
    report(block,
           (struct jc_finding){.site = access->site,
                               .action = "read",
                               .address = address,
                               .size = access->size,
                               .allocation = access->allocation},
           &cell->write, true);
}

bool jc_rivals_suspect(struct jc_block *block, struct jc_cell *cell, const struct jc_access *access,
                       const void *address, const struct jc_visit *mine,
                       const struct jc_visit *other)
{
    struct jc_suspect *suspect = &block->checks.suspect;
    const struct jc_sampled_word *word = jc_shadow_sampled(cell);

    /* The other store may be on its way on another core, and be of the same value as this one. */
    if (word && other == &cell->write && other->manner == JC_MANNER_PLAIN &&
        mine->manner == JC_MANNER_PLAIN &&
        part_of(jc_word_at(word->address), other) == part_of(word->original, other))
        return false;
    /* A number is undone whole, whichever of its words showed the race. */
    if (word && access->size <= sizeof suspect->before)
        address = access->address;

    size_t size = access->size - (size_t)((const char *)address - (const char *)access->address);
    suspect->size = size < sizeof suspect->before ? size : sizeof suspect->before;
    suspect->allocation = access->allocation;
    suspect->cell = cell;
    suspect->mine = *mine;
    suspect->has_rival = other != NULL;
    /* In a launch of one block, a barrier does for global memory what it does for shared. */
    suspect->is_in_place = access->is_in_place && jc_launch_blocks(block->launch) > 1;
    suspect->other_wrote = other == &cell->write;
    suspect->is_update = access->is_update && mine->manner < JC_MANNER_COUNTING;
    memcpy(suspect->before, address, suspect->size);
    if (other) {
        suspect->other = *other;
        /* A copy's data arrives long after its statement has run. */
        if (is_copy(block, mine->site))
            suspect->stack = (struct jc_stack){1, {(void *)access->site}};
        else
            jc_capture_stack(&suspect->stack);
    }
    suspect->address = address;
    return true;
}

/* A later read cannot tell whether a write of the same value came first. */
static void forget_write(const struct jc_suspect *suspect, const char *address)
{
    for (size_t word = 0; word * 4 < suspect->size; word++) {
        struct jc_cell *cell = suspect->allocation
                                   ? jc_shadow_open(suspect->allocation, address + word * 4)
                                   : suspect->cell + word;

        cell->write.bytes = 0;
        jc_shadow_close(cell);
    }
}

static bool is_harmless(const struct jc_suspect *suspect, const void *address)
{
    if (suspect->other_wrote)
        return false;
    if (suspect->mine.manner == JC_MANNER_COUNTING)
        return jc_harmless_is_peek(suspect->other.site);
    if (!suspect->allocation)
        return false;

    struct jc_cell *cell = jc_shadow_open(suspect->allocation, address);
    bool matters = matters_to_reader(cell, &suspect->mine);
    jc_shadow_close(cell);
    return !matters;
}

/*
 * On a GPU, threads that run at the same time all load the old value, and one store remains. Within
 * a warp, lockstep sees to that. A block that has made no atomic or volatile read cannot have been
 * told to wait for its turn.
 */
static void lose_update(const struct jc_block *block, const struct jc_suspect *suspect,
                        const void *address)
{
    uint64_t other_block = jc_race_block_of(&suspect->other);
    uint64_t wave = jc_hardware_resident_blocks(block->launch);

    if (block->checks.has_acquired || !wave || other_block / wave != block->number / wave ||
        (other_block == block->number &&
         suspect->other.thread / JC_WARP_SIZE == suspect->mine.thread / JC_WARP_SIZE))
        return;
    memcpy((void *)address, suspect->before, suspect->size);

    struct jc_cell *cell = jc_shadow_open(suspect->allocation, address);
    cell->write = suspect->other;
    jc_shadow_close(cell);
}

static const char *pattern_of(const struct jc_suspect *suspect, bool is_written_again)
{
    if (suspect->other_wrote)
        return suspect->is_update ? "update" : "overwrite";
    return suspect->is_in_place ? "in_place" : is_written_again ? "steps" : NULL;
}

void jc_rivals_settle(struct jc_block *block, const void *next_write)
{
    struct jc_suspect *suspect = &block->checks.suspect;
    const void *address = suspect->address;

    suspect->address = NULL;
    if (suspect->allocation && suspect->allocation->is_freed)
        return;
    if (memcmp(address, suspect->before, suspect->size) == 0) {
        forget_write(suspect, address);
        return;
    }
    if (!suspect->has_rival || is_harmless(suspect, address))
        return;
    report(block,
           (struct jc_finding){.site = (const void *)(uintptr_t)suspect->mine.site,
                               .stack = &suspect->stack,
                               .action = action_of(&suspect->mine, true),
                               .pattern = pattern_of(suspect, next_write == address),
                               .address = address,
                               .size = suspect->size,
                               .allocation = suspect->allocation},
           &suspect->other, suspect->other_wrote);
    if (!suspect->allocation || !suspect->other_wrote)
        return;
    if (!suspect->allocation->is_contended)
        jc_scrutiny_follow(suspect->allocation);
    if (suspect->is_update)
        lose_update(block, suspect, address);
}
