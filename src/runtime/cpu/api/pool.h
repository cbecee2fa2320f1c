/* Memory pools and stream-ordered allocation. A pool only counts; the arena holds the memory. */
#ifndef JC_CPU_API_POOL_H
#define JC_CPU_API_POOL_H

#include "cpu/memory/allocation.h"

/* Frees any allocation of the arena, and takes it off its pool's count if it has one. */
void jc_pool_free(struct jc_allocation *allocation);

void jc_pool_reset(void);

#endif
