/* Why only a part of an allocation was written, and whether that looks like a mistake. */
#include "cpu/check/short_fill.h"

#include "cpu/check/race.h"
#include "cpu/check/unwritten.h"
#include "cpu/executor/block.h"
#include "cpu/memory/arena.h"

#include <string.h>

enum { COUNTER_BYTES = 8, MOST_ARGUMENTS = 32 };

void jc_short_fill_note_call(struct jc_allocation *allocation, const char *call, const void *start,
                             size_t size)
{
    struct jc_short_fill *fill = &allocation->unwritten->short_fill;

    *fill = (struct jc_short_fill){0};
    if ((uintptr_t)start != allocation->start || size >= allocation->size)
        return;
    *fill = (struct jc_short_fill){call, .covered = size, .wanted = allocation->size};
    jc_origin_capture(&fill->origin);
}

/* The argument as a count; 0 if it cannot be one. */
static uint64_t count_in(const struct jc_launch *launch, unsigned index)
{
    size_t size = launch->code.parameters[index].size;
    uint64_t count = 0;

    if (size == sizeof(uint32_t) || size == sizeof(uint64_t))
        memcpy(&count, launch->arguments[index], size);
    return count;
}

/* How many elements the launch was meant for, if it has too few threads along this axis; or 0. */
static uint64_t missed_count(const struct jc_launch *launch, uint64_t blocks, uint64_t threads,
                             bool is_flat, size_t bytes, size_t element_size)
{
    uint64_t elements = bytes / element_size;

    for (unsigned i = 0; i < launch->code.parameter_count; i++)
        if (count_in(launch, i) == blocks * threads)
            return 0;
    for (unsigned i = 0; i < launch->code.parameter_count; i++) {
        uint64_t count = count_in(launch, i);

        if (count > blocks * threads && bytes % count == 0 &&
            ((threads > 1 && count / threads == blocks) || (is_flat && count == elements)))
            return count;
    }
    return is_flat && elements > blocks * threads && elements / threads == blocks ? elements : 0;
}

void jc_short_fill_note_launch(struct jc_allocation *allocation, const struct jc_launch *launch,
                               size_t element_size)
{
    struct jc_short_fill *fill = &allocation->unwritten->short_fill;
    const struct jc_shape *shape = &launch->shape;
    const unsigned blocks[] = {shape->grid.x, shape->grid.y, shape->grid.z},
                   threads[] = {shape->block.x, shape->block.y, shape->block.z};
    bool is_flat = blocks[1] == 1 && blocks[2] == 1 && threads[1] == 1 && threads[2] == 1;
    uint64_t grid = jc_race_blocks_so_far();

    if (fill->last_grid == grid ||
        __atomic_exchange_n(&fill->last_grid, grid, __ATOMIC_RELAXED) == grid)
        return;
    for (int axis = 0; axis < (is_flat ? 1 : 3); axis++) {
        uint64_t wanted = missed_count(launch, blocks[axis], threads[axis], is_flat,
                                       allocation->size, element_size);

        if (!wanted)
            continue;
        *fill = (struct jc_short_fill){.kernel = launch->code.name,
                                       .covered = (uint64_t)blocks[axis] * threads[axis],
                                       .wanted = wanted,
                                       .axis = (char)(is_flat ? 0 : 'x' + axis),
                                       .last_grid = grid};
        jc_origin_from_stack(&fill->origin, &launch->stack);
        return;
    }
}

/* The allocations that the arguments, or their members, point into; each once. */
static size_t list_arguments(const struct jc_launch *launch, struct jc_allocation **found)
{
    size_t count = 0;

    for (unsigned i = 0; i < launch->code.parameter_count; i++) {
        const struct jc_parameter *parameter = &launch->code.parameters[i];
        const uintptr_t *words = launch->arguments[i];

        for (size_t k = 0; parameter->alignment >= 8 && k < parameter->size / 8; k++) {
            struct jc_allocation *allocation = jc_arena_find(words[k]);
            size_t seen = 0;

            while (seen < count && found[seen] != allocation)
                seen++;
            if (allocation && !allocation->is_freed && seen == count && count < MOST_ARGUMENTS)
                found[count++] = allocation;
        }
    }
    return count;
}

static bool has_counter_variable(const struct jc_module *module)
{
    for (size_t i = 0; i < module->variable_count; i++)
        if ((module->variables[i].kind == JC_VARIABLE_DEVICE ||
             module->variables[i].kind == JC_VARIABLE_MANAGED) &&
            module->variables[i].size <= COUNTER_BYTES)
            return true;
    return false;
}

void jc_short_fill_note_arguments(const struct jc_launch *launch)
{
    struct jc_allocation *given[MOST_ARGUMENTS];
    size_t count = list_arguments(launch, given);
    unsigned counters = has_counter_variable(jc_module_of(launch->kernel));

    for (size_t i = 0; i < count; i++)
        counters += given[i]->size <= COUNTER_BYTES;
    for (size_t i = 0; i < count; i++)
        if (given[i]->unwritten && counters > (given[i]->size <= COUNTER_BYTES))
            given[i]->unwritten->may_stay_empty = true;
}

static void add_short_fill(struct jc_event *event, const void *context)
{
    const struct jc_short_fill *fill = context;
    struct jc_stack stack;

    jc_event_open_object(event, "filled");
    jc_event_string(event, "call", fill->call);
    jc_event_string(event, "kernel", fill->kernel);
    jc_event_integer(event, "covered", (long long)fill->covered);
    jc_event_integer(event, "wanted", (long long)fill->wanted);
    jc_event_string(event, "axis", fill->axis ? (char[]){fill->axis, '\0'} : NULL);
    jc_origin_to_stack(&fill->origin, &stack);
    jc_event_stack(event, &stack);
    jc_event_close(event);
}

/* Where the last thread's element ends, if the writing did end just there; or else NULL. */
static const char *end_of_launch(const struct jc_allocation *allocation)
{
    const struct jc_short_fill *fill = &allocation->unwritten->short_fill;
    size_t stride = allocation->size / fill->wanted;
    const char *end = (const char *)allocation->start + fill->covered * stride;

    return jc_unwritten_is_all(allocation, end, stride) &&
                   !jc_unwritten_is_all(allocation, end - stride, stride)
               ? end
               : NULL;
}

void jc_short_fill_report(struct jc_finding finding)
{
    const struct jc_allocation *allocation = finding.allocation;
    const struct jc_short_fill *fill = &allocation->unwritten->short_fill;
    size_t offset = (uintptr_t)finding.address - allocation->start;

    finding.kind = "never_written";
    finding.warns = true;
    finding.context = fill;
    if (fill->call || fill->axis ||
        (fill->kernel && offset >= fill->covered * (allocation->size / fill->wanted)))
        finding.describe = add_short_fill;
    jc_finding_report(&finding);
}

/* With no kernel in between, it is the copy itself that is being timed. */
static bool should_hold_results(const struct jc_allocation *allocation)
{
    return !allocation->unwritten->may_stay_empty &&
           (allocation->unwritten->blocks_before != jc_race_blocks_so_far() ||
            jc_program.checks == JC_CHECKS_ALL);
}

/* The first byte of the copy that should have been written and was not; or NULL. */
static const char *find_missing(const struct jc_allocation *from, const char *start, size_t size)
{
    const struct jc_short_fill *fill = &from->unwritten->short_fill;

    if (should_hold_results(from) && jc_unwritten_is_all(from, start, 1) &&
        jc_unwritten_is_untouched(from))
        return start;
    if (!fill->kernel)
        return NULL;
    if (fill->axis)
        return jc_unwritten_is_all(from, start + size - 1, 1) ? start + size - 1 : NULL;

    const char *end = end_of_launch(from);
    return end && end >= start && end < start + size ? end : NULL;
}

void jc_short_fill_check_copy(const struct jc_allocation *from, const char *call, const void *start,
                              size_t size)
{
    const char *missing = size ? find_missing(from, start, size) : NULL;
    struct jc_stack stack;

    if (!missing)
        return;
    jc_capture_stack(&stack);
    jc_short_fill_report((struct jc_finding){.site = (const void *)jc_stack_hash(&stack),
                                             .stack = &stack,
                                             .action = "read",
                                             .call = call,
                                             .address = missing,
                                             .size = (size_t)((const char *)start + size - missing),
                                             .allocation = from});
}
