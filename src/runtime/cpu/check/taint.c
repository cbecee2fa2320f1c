/* Follows values that come from shared memory which the block has never written. */
#include "cpu/check/taint.h"

#include "cpu/check/finding.h"
#include "cpu/check/scrutiny.h"
#include "cpu/check/shared.h"
#include "cpu/check/unwritten.h"

#include <string.h>

static void forget_in(const struct jc_region *region)
{
    for (size_t i = 0; i < region->size; i++)
        if (region->uses[i] >= JC_BYTE_TAINTED)
            region->uses[i] = JC_BYTE_SHARED;
}

static void forget_taints(struct jc_block *block)
{
    struct jc_block_checks *checks = &block->checks;

    for (size_t i = 0; i < checks->region_count; i++)
        forget_in(&checks->regions[i]);
    forget_in(&checks->dynamic);
    for (unsigned i = 0; i < JC_BLOCK_THREADS; i++)
        block->held_taints[i].use = 0;
    checks->taint_count = 0;
}

/* Brings back what earlier blocks left. True if the range holds nothing else. */
static bool uncover(const struct jc_block *block, const struct jc_region *region, size_t offset,
                    size_t size)
{
    bool is_all = true;

    for (size_t at = offset / 4 * 4; at < offset + size; at += 4) {
        bool is_new = jc_word_at(region->base + at) == JC_FILLER &&
                      region->cells[at / 4].write.stamp < block->checks.unwritten_before;

        if (is_new)
            memcpy((void *)(region->base + at), region->leftovers + at, 4);
        is_all &= is_new;
    }
    return is_all;
}

static void change(const struct jc_block *block, const struct jc_region *region, size_t offset,
                   size_t size, bool covers)
{
    size = jc_round_up(size, 4);
    if (covers) {
        memcpy(region->leftovers + offset, (const void *)(region->base + offset), size);
        memset((void *)(region->base + offset), JC_FILLER & 0xff, size);
    } else {
        uncover(block, region, offset, size);
    }
}

/* Covers the shared memory of the kernel's own file, or uncovers what is still covered. */
static void change_all(const struct jc_block *block, bool covers)
{
    const struct jc_launch *launch = block->launch;
    const struct jc_module *module = jc_module_of(launch->kernel);
    const struct jc_region *dynamic = &block->checks.dynamic;

    for (size_t i = 0; launch->kernel->static_shared && i < module->variable_count; i++) {
        const struct jc_variable *variable = &module->variables[i];

        if (variable->kind == JC_VARIABLE_SHARED && variable->name[0])
            change(block, &block->checks.shared[0], variable->address, variable->size, covers);
    }
    change(block, dynamic, (uintptr_t)jc_dynamic_shared - dynamic->base,
           launch->shape.dynamic_shared, covers);
}

void jc_taint_begin_block(struct jc_block *block)
{
    struct jc_block_checks *checks = &block->checks;

    checks->unwritten_before = checks->is_sampled ? checks->stamp : 0;
    if (checks->is_sampled)
        change_all(block, true);
}

void jc_taint_end_block(struct jc_block *block)
{
    if (block->checks.is_sampled)
        change_all(block, false);
    if (block->checks.taint_count)
        forget_taints(block);
}

static void pick_up(struct jc_block *block, unsigned char use)
{
    *jc_block_held_taint(block) =
        (struct jc_held_taint){use, true, false, block->checks.barrier_stamp};
}

static bool is_fresh(const struct jc_block *block, const struct jc_thread *thread)
{
    const struct jc_held_taint *held = &block->held_taints[thread->number];

    return held->use && held->phase == block->checks.barrier_stamp;
}

void jc_taint_pass_on(struct jc_block *block, const struct jc_thread *from)
{
    if (is_fresh(block, from))
        pick_up(block, block->held_taints[from->number].use);
}

/* Each place that reads unwritten memory is a taint of its own, as long as there is room. */
static unsigned char taint_for(struct jc_block *block, const struct jc_access *access)
{
    struct jc_block_checks *checks = &block->checks;
    unsigned known = 0;

    while (known < checks->taint_count && checks->taints[known].site != access->site)
        known++;
    if (known == JC_TAINT_LIMIT)
        return JC_BYTE_TAINTED;
    if (known == checks->taint_count) {
        struct jc_taint *taint = &checks->taints[checks->taint_count++];

        *taint = (struct jc_taint){access->site, access->address, access->size, jc_thread_index,
                                   .is_atomic = access->is_write};
        jc_capture_stack(&taint->stack);
        jc_scrutiny_slow_down(false);
        jc_scrutiny_slow_down(true);
    }
    return (unsigned char)(JC_BYTE_TAINTED + known);
}

void jc_taint_access(struct jc_block *block, const struct jc_region *region,
                     const struct jc_access *access)
{
    size_t offset = (uintptr_t)access->address - region->base;
    unsigned char *uses = region->uses + offset;
    bool is_atomic = access->manner >= JC_MANNER_COUNTING;
    bool reads = !access->is_write || access->is_update;

    if (!block->checks.is_sampled)
        return;
    if (uncover(block, region, offset, access->size) && reads)
        memset(uses, taint_for(block, access), access->size);
    /* What an atomic returns is seldom used, and its word stays tainted for those who read it. */
    if (!access->is_write && uses[0] >= JC_BYTE_TAINTED)
        pick_up(block, uses[0]);
    if (access->is_write && is_fresh(block, block->thread) &&
        jc_block_held_taint(block)->is_latest) {
        memset(uses, jc_block_held_taint(block)->use, access->size);
        jc_block_held_taint(block)->is_passed_on = true;
    } else if (access->is_write && !(is_atomic && reads)) {
        memset(uses, JC_BYTE_SHARED, access->size);
    }
}

void jc_taint_let_out(struct jc_block *block)
{
    const struct jc_taint *taint =
        &block->checks.taints[jc_block_held_taint(block)->use - JC_BYTE_TAINTED];

    /* A sum outlasts a barrier, but only the very first thread is sure not to be at a ragged edge.
     */
    if (!is_fresh(block, block->thread) &&
        (block->number || block->thread->number || jc_block_held_taint(block)->is_passed_on))
        return;
    jc_finding_report(&(struct jc_finding){.kind = "never_written",
                                           .warns = true,
                                           .site = taint->site,
                                           .stack = &taint->stack,
                                           .thread = &taint->thread,
                                           .action = taint->is_atomic ? "atomic" : "read",
                                           .address = taint->address,
                                           .size = taint->size,
                                           .is_shared = true});
    jc_block_held_taint(block)->use = 0;
}
