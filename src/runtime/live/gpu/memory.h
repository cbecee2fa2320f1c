/* Stands in for cudaMalloc() and its kin, with memory that can be taken into a new process. */
#ifndef JC_LIVE_GPU_MEMORY_H
#define JC_LIVE_GPU_MEMORY_H

#include "gpu/watch.h"
#include "live/device.h"

/* As jc_watch_stand_in. */
bool jc_live_memory_stand_in(const struct jc_call *call, int *code);

void jc_live_memory_begin_cell(void);
void jc_live_memory_each(jc_block_visitor *visit, void *context);

/* Before cudaDeviceReset(), which would leave this memory alone. */
void jc_live_memory_free_all(void);

#endif
