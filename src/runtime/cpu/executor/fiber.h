/* Stacks for the threads of a block, and switching between them. Knows nothing of CUDA. */
#ifndef JC_CPU_EXECUTOR_FIBER_H
#define JC_CPU_EXECUTOR_FIBER_H

#include <stdbool.h>
#include <stddef.h>

enum { JC_STACKS_PER_CHUNK = 32, JC_STACK_CHUNKS = 33 };

/* The memory of stacks. A zeroed one is valid. */
struct jc_stack_store {
    size_t size; /* of each */
    char *chunks[JC_STACK_CHUNKS];
    unsigned chunk_count;
};

/* Which of a store's stacks are free, as far as one user knows. A stack is known by its top. */
struct jc_stacks {
    size_t size;
    struct jc_stack_store *store;
    unsigned chunks_used;
    unsigned free_count;
    char *free[JC_STACK_CHUNKS * JC_STACKS_PER_CHUNK];
};

/* Makes every stack of the store free, and at least `size` bytes long. Their addresses change only
   if `size` is larger than ever before. */
void jc_stacks_reset(struct jc_stacks *stacks, struct jc_stack_store *store, size_t size);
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

/* A fiber that is suspended. */
struct jc_context {
    void *stack; /* the lowest address that it uses */
#if defined(__x86_64__)
    void *frame, *resume; /* %rbp, and where to jump; the code there restores any other register */
#endif
#ifdef __SANITIZE_ADDRESS__
    const void *bottom;
    size_t size;
#endif
};

/* What every fiber runs. The user of fibers defines it. */
__attribute__((visibility("hidden"), noreturn)) void jc_fiber_main(void);

void jc_fiber_prepare(struct jc_context *context, const struct jc_stacks *stacks, char *top);

/* Saves the running context in `from` and resumes `to`. */
__attribute__((visibility("hidden"))) void jc_fiber_switch(struct jc_context *from,
                                                           const struct jc_context *to);

/* The same, but faster where `to` was suspended at some other call than this one. */
__attribute__((visibility("hidden"))) void jc_fiber_jump(struct jc_context *from,
                                                         const struct jc_context *to);

/* Gives up the running context. */
__attribute__((visibility("hidden"), noreturn)) void jc_fiber_resume(const struct jc_context *to);

/*
 * Calls the function below a suspended fiber's frames, which a debugger then shows as its callers.
 * False where the processor or ASan does not allow that.
 */
bool jc_fiber_call_within(const struct jc_context *context, void (*function)(void *),
                          void *argument);

/* Copies a suspended fiber's frames to `saved`, or back from there. Returns their size. */
size_t jc_fiber_copy_stack(const struct jc_context *context, const char *top, char *saved,
                           bool is_saving);

#endif
