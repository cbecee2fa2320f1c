/* The CPU device's part of --profile and --timeit, which JUPYTER_CUDA_PROFILE turns on. */
#ifndef JC_CPU_PROFILE_ACTIVITY_H
#define JC_CPU_PROFILE_ACTIVITY_H

#include "cpu/api/work.h"

/* The time to pass on once the work is done; 0 if there is no profile. */
uint64_t jc_activity_start(void);
void jc_activity_end_launch(const struct jc_launch *launch, uint64_t start);
/* For a copy, a fill or a library's work. */
void jc_activity_end_work(const struct jc_work *work, uint64_t start);

/* In a live process, each cell has a profile of its own or none. */
void jc_activity_begin_cell(void);
void jc_activity_end_cell(void);

#endif
