/* Who last used each word of global memory: every word under --check, and else recent ones. */
#ifndef JC_CPU_CHECK_SHADOW_H
#define JC_CPU_CHECK_SHADOW_H

#include "cpu/check/block_checks.h"
#include "cpu/memory/allocation.h"

/* What a default run knows about a word, in the running grid. */
struct jc_sampled_word {
    struct jc_cell cell; /* first, so that a cell leads to its word */
    uintptr_t address;
    uint32_t grid;
    uint32_t original; /* its value when it was first seen */
    bool was_tested;   /* it may have been read before its latest write */
    bool is_locked;
};

void jc_shadow_begin_grid(void);

/*
 * The cell of the word at `address`, for this thread alone until it is closed. NULL, with a note,
 * if there is not enough memory to look for races in this allocation.
 */
struct jc_cell *jc_shadow_open(struct jc_allocation *allocation, const void *address);
void jc_shadow_close(struct jc_cell *cell);

/* NULL under --check. */
struct jc_sampled_word *jc_shadow_sampled(struct jc_cell *cell);

void jc_shadow_detach(struct jc_allocation *allocation);

#endif
