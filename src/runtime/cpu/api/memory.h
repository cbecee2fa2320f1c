/* Allocating and freeing device, managed and pinned memory. Each may fail the call. */
#ifndef JC_CPU_API_MEMORY_H
#define JC_CPU_API_MEMORY_H

#include "cpu/api/call.h"
#include "cpu/memory/allocation.h"

/* For no bytes, both results are NULL. */
cudaError_t jc_memory_allocate(void **pointer, size_t bytes, enum cudaMemoryType type,
                               enum jc_source source, struct jc_allocation **allocation);

/* Finds the allocation that starts at `pointer` and that cudaFree, or cudaFreeHost, may free. */
cudaError_t jc_memory_find_freeable(const void *pointer, bool is_pinned,
                                    struct jc_allocation **allocation);

#endif
