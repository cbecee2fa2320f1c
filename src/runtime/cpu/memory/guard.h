/*
 * Keeps host code out of device memory, so that touching it faults as it would with a GPU.
 * jc/library.h declares the functions that let a thread in.
 */
#ifndef JC_CPU_MEMORY_GUARD_H
#define JC_CPU_MEMORY_GUARD_H

#include <stdbool.h>
#include <stddef.h>

/* The program's checks say whether it guards, as they are at this call or at its first use. */
void jc_guard_decide(void);

/* Makes reserved address space usable as device memory. Each range follows the one before. */
bool jc_guard_extend(void *start, size_t bytes);

/* Whether jc_device_access_always() has been called. */
bool jc_guard_is_lifted(void);

#endif
