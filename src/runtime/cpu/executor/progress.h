/* Tells the notebook how far a long launch has come. Leaves the wording to run/progress.c. */
#ifndef JC_CPU_EXECUTOR_PROGRESS_H
#define JC_CPU_EXECUTOR_PROGRESS_H

#include "cpu/executor/launch.h"

/*
 * Around each grid, one at a time. Each worker adds `batch` to `*taken` when it starts, and again
 * whenever it has run that many blocks.
 */
void jc_progress_begin(const struct jc_launch *launch, const _Atomic uint64_t *taken,
                       uint64_t batch);
void jc_progress_end(void);

#endif
