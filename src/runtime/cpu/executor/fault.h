/* What stops a kernel as it would stop a GPU. The first fault is kept until the device is reset. */
#ifndef JC_CPU_EXECUTOR_FAULT_H
#define JC_CPU_EXECUTOR_FAULT_H

#include "common/event.h"
#include "cpu/include/jc/device.h"

/* As jc_kernel_fault(), for a fault that a finding has already told of, and that is not reported
 * again. */
void jc_fault_after_finding(cudaError_t code) __attribute__((noreturn));

/* cudaSuccess if there has been none. */
cudaError_t jc_fault_code(void);
bool jc_fault_needs_report(void);

/* Adds the members that common/status.h lists for a fault. */
void jc_fault_describe(struct jc_event *event, char *cause, size_t cause_size);

void jc_fault_clear(void);

void jc_device_assert(const char *condition, const char *file, unsigned line, const char *function)
    __attribute__((noreturn));

#endif
