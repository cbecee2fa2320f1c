/* One launch of a kernel, complete with its arguments, so that it can run later or many times. */
#ifndef JC_CPU_KERNEL_LAUNCH_H
#define JC_CPU_KERNEL_LAUNCH_H

#include "common/stack.h"
#include "cpu/include/jc/device.h"
#include "cpu/module.h"

struct jc_shape {
    dim3 grid, block;
    size_t dynamic_shared;
    bool is_cooperative;
};

/* Lies in one allocation with its arguments: free() it, and copy it with jc_launch_clone(). */
struct jc_launch {
    struct jc_kernel_entry *kernel;
    struct jc_kernel_code code;
    struct jc_shape shape;
    struct jc_stack stack; /* where the program asked for it */
    const void **arguments;
    size_t size; /* of the allocation */
};

/* Copies the arguments. The caller fills in the stack. */
struct jc_launch *jc_launch_new(struct jc_kernel_entry *kernel, const struct jc_kernel_code *code,
                                const struct jc_shape *shape, const void *const *arguments);

struct jc_launch *jc_launch_clone(const struct jc_launch *launch);

static inline unsigned jc_launch_block_threads(const struct jc_launch *launch)
{
    return launch->shape.block.x * launch->shape.block.y * launch->shape.block.z;
}

static inline uint64_t jc_launch_blocks(const struct jc_launch *launch)
{
    return (uint64_t)launch->shape.grid.x * launch->shape.grid.y * launch->shape.grid.z;
}

/* The coordinates of the `number`th thread of a block, or block of a grid. */
static inline uint3 jc_launch_coordinates(uint64_t number, dim3 size)
{
    if (number < size.x)
        return (uint3){(unsigned)number, 0, 0};
    return (uint3){(unsigned)(number % size.x), (unsigned)(number / size.x % size.y),
                   (unsigned)(number / size.x / size.y)};
}

#endif
