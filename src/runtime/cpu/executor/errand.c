/* Moves a running block off its stacks for a while, so that other blocks can run on them. */
#include "cpu/executor/errand.h"

#include "cpu/util.h"

#include <sys/mman.h>

enum { CAPACITY_UNIT = 16384 };

void jc_errand_ask(struct jc_block *block, void (*errand)(struct jc_block *))
{
    /* NULL where the running thread has ended, and is only choosing the next. */
    void *stack = block->thread->context.stack;

    block->errand.run = errand;
    jc_fiber_switch(&block->thread->context, &block->home);
    block->thread->context.stack = stack;
}

static size_t bytes_on_stacks(const struct jc_block *block)
{
    size_t bytes = 0;

    for (const struct jc_thread *thread = block->threads;
         thread < block->threads + block->thread_count; thread++)
        if (thread->context.stack)
            bytes += (size_t)(thread->stack_top - (char *)thread->context.stack);
    return bytes;
}

/* Every page is about to be used, and one call for them all costs less than a fault for each. */
static void make_room(struct jc_errand *errand)
{
    if (errand->saved)
        munmap(errand->saved, errand->capacity);
    errand->capacity = jc_round_up(errand->saved_bytes, CAPACITY_UNIT);
    errand->saved = mmap(NULL, errand->capacity, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (errand->saved == MAP_FAILED)
        jc_die("ran out of memory for the stacks of a block's threads");
}

static void copy_stacks(struct jc_block *block, bool is_saving)
{
    char *saved = block->errand.saved;

    for (const struct jc_thread *thread = block->threads;
         thread < block->threads + block->thread_count; thread++) {
        jc_thread_fetch_stack(thread + JC_LOOK_AHEAD);
        if (thread->context.stack)
            saved += jc_fiber_copy_stack(&thread->context, thread->stack_top, saved, is_saving);
    }
}

void jc_errand_run(struct jc_block *block)
{
    struct jc_errand *errand = &block->errand;

    errand->saved_bytes = bytes_on_stacks(block);
    if (errand->saved_bytes > errand->capacity)
        make_room(errand);
    copy_stacks(block, true);
    errand->run(block);
    errand->run = NULL;
    copy_stacks(block, false);
    jc_fiber_switch(&block->home, &block->thread->context);
}
