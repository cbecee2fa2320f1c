/*
 * Works out what a few blocks' memory accesses would cost on a GPU, as the events that
 * report/profile/accesses.h describes. It sees the accesses through the checks, so needs those on.
 */
#ifndef JC_CPU_PROFILE_SAMPLING_H
#define JC_CPU_PROFILE_SAMPLING_H

#include "cpu/check/race.h"

struct jc_sample;

/* NULL unless the calling thread is running a sampled block. */
extern __thread struct jc_sample *jc_sample;

/* If so, no access may take the checks' quick path. */
bool jc_sampling_is_on(void);
/* Whether statements are to be counted as well. */
bool jc_sampling_wants_lines(void);

/* Runs a block as jc_block_run() does, and samples it if it is one of the chosen. */
void jc_sampling_run_block(struct jc_block *block, uint64_t number);

/* For a sampled block. `offset` counts from the start of the allocation, or of shared memory. */
void jc_sampling_add(const struct jc_access *access, bool is_shared, uintptr_t offset);

void jc_sampling_send(void);

/* Forgets the sums, and whether it is on. */
void jc_sampling_reset(void);

#endif
