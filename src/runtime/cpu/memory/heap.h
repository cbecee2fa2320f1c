/* malloc and free in a kernel, within cudaLimitMallocHeapSize. */
#ifndef JC_CPU_MEMORY_HEAP_H
#define JC_CPU_MEMORY_HEAP_H

#include "cpu/memory/allocation.h"

void *jc_device_malloc(size_t size);
void jc_device_free(void *pointer);

/* The block that the address, which lies in the heap, lies in or beside; or NULL. */
struct jc_allocation *jc_heap_find(uintptr_t address);

bool jc_heap_is_in_use(void);
/* Forgets the heap, whose memory the arena has taken back. */
void jc_heap_reset(void);

#endif
