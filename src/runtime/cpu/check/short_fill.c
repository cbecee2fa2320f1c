/* Why only a part of an allocation was written, and whether that looks like a mistake. */
#include "cpu/check/short_fill.h"

#include "cpu/check/race.h"
#include "cpu/check/unwritten.h"
#include "cpu/executor/block.h"
#include "cpu/memory/arena.h"

#include <math.h>
#include <string.h>

enum { COUNTER_BYTES = 8, MOST_ARGUMENTS = 32, WIDEST_MARGINS = 16 };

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

/* The threads along one axis. */
struct span {
    uint64_t blocks, threads;
};

/* A filter that leaves out a margin has a few threads less than elements, on purpose. */
static bool is_rounded_down(struct span span, uint64_t count)
{
    uint64_t missing = count - span.blocks * span.threads;

    return span.threads > 1 && count / span.threads == span.blocks && missing &&
           (missing > WIDEST_MARGINS || missing % 2 || count % 10 == 0);
}

/* Whether an argument says that this is how many were meant. */
static bool is_accounted_for(const struct jc_launch *launch, struct span span, bool is_flat)
{
    uint64_t covered = span.blocks * span.threads;

    for (unsigned i = 0; i < launch->code.parameter_count; i++)
        if (count_in(launch, i) == covered ||
            (!is_flat && span.blocks > 1 && count_in(launch, i) < covered &&
             count_in(launch, i) > covered - span.threads))
            return true;
    return false;
}

/* Whether `count` is the shorter side of a rectangle that has another argument for its longer. */
static bool is_shorter_side(const struct jc_launch *launch, uint64_t count, uint64_t elements)
{
    for (unsigned i = 0; i < launch->code.parameter_count; i++)
        if (count_in(launch, i) >= count && count_in(launch, i) == elements / count)
            return elements % count == 0;
    return false;
}

/* How many elements the launch was meant for, if it has too few threads along this axis; or 0. */
static uint64_t missed_count(const struct jc_launch *launch, struct span span, bool is_flat,
                             size_t bytes, size_t element_size)
{
    uint64_t elements = bytes / element_size, covered = span.blocks * span.threads;
    /* Where the size is a constant: that of a row, or the side of a square. */
    uint64_t side = is_flat ? elements : (uint64_t)llround(sqrt((double)elements));

    if (is_accounted_for(launch, span, is_flat))
        return 0;
    for (unsigned i = 0; i < launch->code.parameter_count; i++) {
        uint64_t count = count_in(launch, i);

        if (count <= covered || bytes % count != 0)
            continue;
        if (is_rounded_down(span, count) ||
            (count > covered + WIDEST_MARGINS &&
             (is_flat ? count == elements
                      : span.threads > 1 && is_shorter_side(launch, count, elements))))
            return count;
    }
    return (is_flat || side * side == elements) && is_rounded_down(span, side) ? side : 0;
}

/* The argument that the span has just enough blocks for; or 0. */
static uint64_t fitted_count(const struct jc_launch *launch, struct span span)
{
    for (unsigned i = 0; i < launch->code.parameter_count; i++)
        if (count_in(launch, i) && (count_in(launch, i) - 1) / span.threads + 1 == span.blocks)
            return count_in(launch, i);
    return 0;
}

/* A grid that fits a rectangle may lie across it, which only what gets written can tell. */
static void note_rectangle(struct jc_allocation *allocation, const struct jc_launch *launch,
                           struct span x, struct span y)
{
    struct jc_short_fill *fill = &allocation->unwritten->short_fill;
    uint64_t along_x = fitted_count(launch, x), along_y = fitted_count(launch, y);
    struct span shorter = along_x < along_y ? x : y;
    uint64_t longer = along_x < along_y ? along_y : along_x;

    if (fill->call || (fill->kernel && !fill->stride) || !along_x || !along_y ||
        along_x > allocation->size / along_y || allocation->size % (along_x * along_y) != 0 ||
        longer <= shorter.blocks * shorter.threads)
        return;
    *fill = (struct jc_short_fill){.kernel = launch->code.name,
                                   .covered = shorter.blocks * shorter.threads,
                                   .wanted = longer,
                                   .axis = along_x < along_y ? 'x' : 'y',
                                   .stride = allocation->size / (along_x * along_y),
                                   .last_grid = fill->last_grid};
    jc_origin_from_stack(&fill->origin, &launch->stack);
}

/* In a swapped grid, the blocks beyond the square of its shorter side have nothing to write. */
static bool is_beyond_square(const struct jc_short_fill *fill, const struct jc_shape *shape)
{
    uint3 block = jc_launch_coordinates(jc_self->number, shape->grid);

    return (fill->axis == 'x' ? (uint64_t)block.y * shape->block.y
                              : (uint64_t)block.x * shape->block.x) >= fill->covered;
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

    if (fill->stride && !fill->is_ruled_out && is_beyond_square(fill, shape))
        fill->is_ruled_out = true;
    if (fill->last_grid == grid ||
        __atomic_exchange_n(&fill->last_grid, grid, __ATOMIC_RELAXED) == grid)
        return;
    for (int axis = 0; axis < (is_flat ? 1 : 3); axis++) {
        uint64_t wanted = missed_count(launch, (struct span){blocks[axis], threads[axis]}, is_flat,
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
    if (!is_flat && blocks[2] == 1 && threads[2] == 1)
        note_rectangle(allocation, launch, (struct span){blocks[0], threads[0]},
                       (struct span){blocks[1], threads[1]});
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
    jc_event_bool(event, "swapped", fill->stride != 0);
    jc_origin_to_stack(&fill->origin, &stack);
    jc_event_stack(event, &stack);
    jc_event_close(event);
}

static bool writing_ends_at(const struct jc_allocation *allocation, const char *end, size_t stride)
{
    return jc_unwritten_is_all(allocation, end, stride) &&
           !jc_unwritten_is_all(allocation, end - stride, stride);
}

/* Where the last thread's element ends, if the writing did end just there; or else NULL. */
static const char *end_of_launch(const struct jc_allocation *allocation)
{
    const struct jc_short_fill *fill = &allocation->unwritten->short_fill;
    size_t stride = allocation->size / fill->wanted;
    const char *end = (const char *)allocation->start + fill->covered * stride;

    return writing_ends_at(allocation, end, stride) ? end : NULL;
}

/* A swapped grid cuts each row short, or leaves out whole rows at the end. */
static bool looks_swapped(const struct jc_allocation *allocation)
{
    const struct jc_short_fill *fill = &allocation->unwritten->short_fill;
    const char *start = (const char *)allocation->start,
               *cut = start + fill->covered * fill->stride;

    if (fill->axis == 'y')
        return writing_ends_at(allocation, start + allocation->size / fill->wanted * fill->covered,
                               fill->stride);
    return allocation->size / fill->stride > fill->wanted &&
           writing_ends_at(allocation, cut, fill->stride) &&
           writing_ends_at(allocation, cut + fill->wanted * fill->stride, fill->stride);
}

static const struct jc_short_fill *cause_of(const struct jc_allocation *allocation)
{
    static const struct jc_short_fill none;
    const struct jc_short_fill *fill = &allocation->unwritten->short_fill;

    return !fill->stride || (!fill->is_ruled_out && looks_swapped(allocation)) ? fill : &none;
}

void jc_short_fill_report(struct jc_finding finding)
{
    const struct jc_allocation *allocation = finding.allocation;
    const struct jc_short_fill *fill = cause_of(allocation);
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
    const struct jc_short_fill *fill = cause_of(from);

    if (should_hold_results(from) && jc_unwritten_is_all(from, start, 1) &&
        jc_unwritten_is_untouched(from))
        return start;
    if (!fill->kernel)
        return NULL;
    /* A kernel that leaves out the first element too is one for the interior. */
    if (fill->axis)
        return jc_unwritten_is_all(from, start + size - 1, 1) &&
                       !jc_unwritten_is_all(from, (const void *)from->start, 1)
                   ? jc_unwritten_find(from, start, size)
                   : NULL;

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
