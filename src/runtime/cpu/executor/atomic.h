/* Atomic functions, fences and clocks; jc/device.h declares those that kernels call. */
#ifndef JC_CPU_EXECUTOR_ATOMIC_H
#define JC_CPU_EXECUTOR_ATOMIC_H

#include "cpu/include/jc/device.h"

/* What the operation would store where `old` was. */
uint32_t jc_atomic_combine32(uint32_t old, uint32_t value, enum jc_atomic_operation operation);

/* Checks an atomic that the caller is about to make, and afterwards tell jc_block_poll() of. */
void jc_atomic_prepare(void *address, size_t size, enum jc_atomic_operation operation,
                       const void *site);

/* As jc_fence(), or only the half of it that publishes what the thread has done. */
void jc_atomic_fence(bool acquires, const void *site);

#endif
