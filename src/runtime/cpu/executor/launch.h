/* One launch of a kernel, complete with its arguments, so that it can run later or many times. */
#ifndef JC_CPU_EXECUTOR_LAUNCH_H
#define JC_CPU_EXECUTOR_LAUNCH_H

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
    bool is_from_host;
    struct CUgraph_st *graph; /* that runs it, or NULL */
    const void **arguments;
    size_t size; /* of the allocation */
};

/* Copies the arguments. The caller fills in where it comes from. */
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
    uint64_t rows = number < size.x || size.x == 0 ? 0 : number / size.x;
    uint64_t layers = rows < size.y || size.y == 0 ? 0 : rows / size.y;

    return (uint3){(unsigned)(number - rows * size.x), (unsigned)(rows - layers * size.y),
                   (unsigned)layers};
}

#endif
