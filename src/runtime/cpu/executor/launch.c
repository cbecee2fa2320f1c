/* One launch of a kernel, complete with its arguments. */
#include "cpu/executor/launch.h"

#include "cpu/util.h"

#include <string.h>

struct jc_launch *jc_launch_new(struct jc_kernel_entry *kernel, const struct jc_kernel_code *code,
                                const struct jc_shape *shape, const void *const *arguments)
{
    size_t count = code->parameter_count;
    size_t tables = sizeof(struct jc_launch) + count * (sizeof(void *) + sizeof *code->parameters);
    size_t size = tables;

    for (size_t i = 0; i < count; i++)
        size += code->parameters[i].size + code->parameters[i].alignment;

    struct jc_launch *launch = jc_calloc(1, size);
    const void **pointers = (const void **)(launch + 1);
    struct jc_parameter *parameters = (struct jc_parameter *)(pointers + count);
    uintptr_t next = (uintptr_t)launch + tables;

    *launch = (struct jc_launch){kernel, *code, *shape, .arguments = pointers, .size = size};
    launch->code.parameters = parameters;
    for (size_t i = 0; i < count; i++) {
        parameters[i] = code->parameters[i];
        next = jc_round_up(next, parameters[i].alignment);
        pointers[i] = memcpy((void *)next, arguments[i], parameters[i].size);
        next += parameters[i].size;
    }
    return launch;
}

struct jc_launch *jc_launch_clone(const struct jc_launch *launch)
{
    struct jc_launch *clone =
        jc_launch_new(launch->kernel, &launch->code, &launch->shape, launch->arguments);

    clone->stack = launch->stack;
    clone->is_from_host = launch->is_from_host;
    return clone;
}
