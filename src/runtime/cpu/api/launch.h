/* Launches, in each of their spellings, checked against the device's limits. */
#ifndef JC_CPU_API_LAUNCH_H
#define JC_CPU_API_LAUNCH_H

#include "cpu/api/call.h"

/* Finds the kernel at an address and has it describe itself, or fails the call. */
cudaError_t jc_launching_describe(const void *function, struct jc_kernel_entry **kernel,
                                  struct jc_kernel_code *code);

/* Makes a launch, which the caller frees, or fails the call. */
cudaError_t jc_launching_prepare(const void *function, const struct jc_shape *shape,
                                 void **arguments, struct jc_launch **launch);

/* Fails the call unless the device can run a launch of that shape. */
cudaError_t jc_launching_check_limits(const struct jc_launch *launch);

/* The most dynamic shared memory that a launch of the kernel may ask for. */
size_t jc_launching_dynamic_limit(const struct jc_kernel_entry *kernel);

/* After a jump out of a launch's arguments. */
void jc_launching_forget_pending(void);

/* Where the host's name for a kernel leads if the device pass did not compile that kernel. */
void jc_kernel_missing(void);

#endif
