/* Stacks for the threads of a block, and switching between them. Knows nothing of CUDA. */
#ifndef JC_CPU_EXECUTOR_FIBER_H
#define JC_CPU_EXECUTOR_FIBER_H

#include <stdbool.h>
#include <stddef.h>

enum { JC_STACKS_PER_CHUNK = 32, JC_STACK_CHUNKS = 33 };

/* A zeroed pool is valid. A stack is known by its top. */
struct jc_stacks {
    size_t size;
    char *chunks[JC_STACK_CHUNKS];
    unsigned chunk_count;
    unsigned free_count;
    char *free[JC_STACK_CHUNKS * JC_STACKS_PER_CHUNK];
};

/* Makes every stack free again, and at least `size` bytes long. */
void jc_stacks_reset(struct jc_stacks *stacks, size_t size);
void jc_stacks_refill(struct jc_stacks *stacks);
/* Whether the address lies in one of the stacks, or in the unmapped page below it. */
bool jc_stacks_hold(const struct jc_stacks *stacks, const void *address);

static inline char *jc_stacks_take(struct jc_stacks *stacks)
{
    if (!stacks->free_count)
        jc_stacks_refill(stacks);
    return stacks->free[--stacks->free_count];
}

static inline void jc_stacks_give(struct jc_stacks *stacks, char *top)
{
    stacks->free[stacks->free_count++] = top;
}

/* A context that will call `entry`, which must not return. */
void *jc_fiber_prepare(const struct jc_stacks *stacks, char *top, void (*entry)(void));

/* Saves the running context in `*from` and resumes `to`. */
__attribute__((visibility("hidden"))) void jc_fiber_switch(void **from, void *to);

/* The same, but faster where `to` was suspended at some other call than this one. */
__attribute__((visibility("hidden"))) void jc_fiber_jump(void **from, void *to);

#endif
