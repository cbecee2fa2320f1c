/* Knows variables by name. The names of parameters are only in the source, which the kernel has. */
#include "cpu/profile/arrays.h"

#include "cpu/check/shared.h"
#include "cpu/memory/allocation.h"

#include <string.h>

/* A structure's name would not tell its pointers apart, so it stands only for a single one. */
static void add_argument(struct jc_given_arrays *given, const struct jc_launch *launch,
                         unsigned index)
{
    size_t first = given->count;
    const void *pointer;

    for (size_t at = 0; at + sizeof pointer <= launch->code.parameters[index].size;
         at += sizeof pointer) {
        memcpy(&pointer, (const char *)launch->arguments[index] + at, sizeof pointer);

        const struct jc_allocation *allocation = jc_allocation_at(pointer);
        if (allocation) {
            given->items = jc_grow(given->items, given->count, sizeof *given->items);
            given->items[given->count++] = (struct jc_given_array){allocation, 0};
        }
    }
    if (given->count == first + 1)
        given->items[first].argument = index + 1;
}

struct jc_given_arrays jc_arrays_given_to(const struct jc_launch *launch)
{
    struct jc_given_arrays given = {0};

    for (unsigned i = 0; i < launch->code.parameter_count; i++)
        add_argument(&given, launch, i);
    return given;
}

/* 0 if several point into the allocation, since the access may have gone through any of them. */
static unsigned only_argument(const struct jc_given_arrays *given,
                              const struct jc_allocation *allocation)
{
    unsigned argument = 0, found = 0;

    for (size_t i = 0; i < given->count; i++) {
        if (given->items[i].allocation == allocation) {
            argument = given->items[i].argument;
            found++;
        }
    }
    return found == 1 ? argument : 0;
}

struct jc_array jc_arrays_find(const struct jc_given_arrays *given, const struct jc_access *access)
{
    if (!access->allocation) {
        const struct jc_variable *variable = jc_shared_nearest(jc_self, access->address).variable;

        return (struct jc_array){variable, .is_dynamic_shared = !variable};
    }
    if (access->allocation->variable)
        return (struct jc_array){.variable = access->allocation->variable};
    return (struct jc_array){.argument = only_argument(given, access->allocation)};
}

void jc_arrays_describe(struct jc_event *event, const struct jc_array *array,
                        const struct jc_kernel_entry *kernel, unsigned argument_count)
{
    if (array->variable && array->variable->name[0])
        jc_event_string(event, "array", array->variable->name);
    if (array->is_dynamic_shared) {
        jc_event_bool(event, "dynamic", true);
    } else if (array->argument) {
        jc_event_integer(event, "argument", array->argument - 1);
        jc_event_integer(event, "arguments", argument_count);
    } else {
        return;
    }
    jc_event_open_object(event, "definition");
    jc_event_stack(event, &(struct jc_stack){1, {(char *)kernel->device + 1}});
    jc_event_close(event);
}
