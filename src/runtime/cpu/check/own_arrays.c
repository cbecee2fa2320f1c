/*
 * Overruns that no hook sees, or that land in other valid memory. These are the calls that
 * -fsanitize=bounds and -fstack-protector-strong put into device code.
 */
#include "cpu/check/finding.h"
#include "cpu/executor/block.h"
#include "cpu/util.h"

#include <string.h>

/* As the compiler describes a type, and a subscript. */
struct type {
    uint16_t kind, info; /* of an integer: log2 of its bits, above a bit for its being signed */
    char name[];
};

struct subscript {
    const char *file;
    uint32_t line, column;
    const struct type *array, *index;
};

struct overrun {
    const struct subscript *subscript;
    long long index;
};

static long long index_of(const struct type *type, uintptr_t bits)
{
    unsigned width = 1U << (type->info >> 1), unused = width < 64 ? 64 - width : 0;

    return type->info & 1 ? (long long)(bits << unused) >> unused
                          : (long long)(bits << unused >> unused);
}

static void add_subscript(struct jc_event *event, const void *context)
{
    const struct overrun *overrun = context;

    jc_event_integer(event, "index", overrun->index);
    jc_event_string(event, "type", overrun->subscript->array->name);
    jc_event_integer(event, "column", overrun->subscript->column);
}

void __ubsan_handle_out_of_bounds(struct subscript *subscript, uintptr_t index)
{
    if (!jc_self)
        return;
    jc_self->checks.has_overrun_array = true;
    /* The device's own headers know what they are doing. */
    if (strstr(subscript->file, "/runtime/cpu/include/"))
        return;
    jc_finding_report(&(struct jc_finding){
        .kind = "bad_index",
        .warns = true,
        .site = subscript,
        .describe = add_subscript,
        .context = &(struct overrun){subscript, index_of(subscript->index, index)}});
}

/* The function has done its work, and cannot be trusted to return. */
void jc_device_stack_damaged(void)
{
    struct jc_stack stack = {1, {JC_CALLER}};

    if (!jc_self)
        jc_die("found that a function had overrun one of its own arrays");
    if (!jc_self->checks.has_overrun_array)
        jc_finding_report(&(struct jc_finding){
            .kind = "damaged_stack", .warns = true, .site = JC_CALLER, .stack = &stack});
    jc_block_end_thread();
}
