/* Tells which of the program's arrays a sampled access is to, as far as the runtime can know. */
#ifndef JC_CPU_PROFILE_ARRAYS_H
#define JC_CPU_PROFILE_ARRAYS_H

#include "common/event.h"
#include "cpu/check/race.h"

/* At most one member is set. */
struct jc_array {
    const struct jc_variable *variable;
    unsigned argument; /* counted from 1 */
    bool is_dynamic_shared;
};

/* The allocations that a launch's arguments point into. */
struct jc_given_arrays {
    struct jc_given_array {
        const struct jc_allocation *allocation;
        unsigned argument; /* 0 if that argument holds other pointers too */
    } * items;
    size_t count;
};

/* The caller frees the items. */
struct jc_given_arrays jc_arrays_given_to(const struct jc_launch *launch);

/* For an access by the running block. */
struct jc_array jc_arrays_find(const struct jc_given_arrays *given, const struct jc_access *access);

static inline bool jc_arrays_are_same(const struct jc_array *left, const struct jc_array *right)
{
    return left->variable == right->variable && left->argument == right->argument &&
           left->is_dynamic_shared == right->is_dynamic_shared;
}

/* Adds the members that event_kinds.h lists for an access's array. */
void jc_arrays_describe(struct jc_event *event, const struct jc_array *array,
                        const struct jc_kernel_entry *kernel, unsigned argument_count);

#endif
