/* How every call of the runtime API begins and fails, and when a kernel's fault comes to light. */
#ifndef JC_CPU_API_CALL_H
#define JC_CPU_API_CALL_H

#include "cpu/executor/launch.h"
#include "cpu/include/cuda_runtime_api.h"
#include "cpu/include/jc/library.h"

/* Returns from the calling function unless `status` is success. */
#define JC_TRY(status)                                                                             \
    do {                                                                                           \
        cudaError_t tried = (status);                                                              \
        if (tried != cudaSuccess)                                                                  \
            return tried;                                                                          \
    } while (0)

/* Begins a call that fails once a kernel has faulted. */
#define JC_ENTER() JC_TRY(jc_api_enter(__func__))

/* Begins a call that works whatever has happened to the device. */
#define JC_ENTER_QUERY() jc_call_begin(__func__)

/* Fails the call unless the condition holds. The cause is a format and its arguments. */
#define JC_REQUIRE_OR(code, condition, ...)                                                        \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            jc_call_fail(code, __VA_ARGS__);                                                       \
            return code;                                                                           \
        }                                                                                          \
    } while (0)

#define JC_REQUIRE(condition, ...) JC_REQUIRE_OR(cudaErrorInvalidValue, condition, __VA_ARGS__)
#define JC_REQUIRE_GIVEN(pointer)                                                                  \
    JC_REQUIRE(pointer, "the argument '%s' is a null pointer", #pointer)

#define JC_REQUIRE_DEVICE(device)                                                                  \
    JC_REQUIRE_OR(cudaErrorInvalidDevice, (device) == 0,                                           \
                  "there is no device %d; the CPU device is device 0, and the only one", device)

/* `call` is NULL for a launch written with <<< >>>. */
void jc_call_begin(const char *call);
const char *jc_call_name(void);

/* Makes the call's failure that of launching `kernel`, at `stack`. Both must outlast the call. */
void jc_call_is_launch(const char *kernel, const struct jc_stack *stack);

/* Records and reports the failure of the running call, and returns `code`. */
cudaError_t jc_call_fail(cudaError_t code, const char *cause, ...)
    __attribute__((format(printf, 2, 3)));

/* Fails the call if a fault has already come to light. */
cudaError_t jc_call_check_sticky(void);

/* Brings to light the fault of a kernel, as asking about finished work does. */
cudaError_t jc_call_notice_fault(void);

/* The same, after showing what kernels have printed: what waiting for the device does. */
cudaError_t jc_call_wait(void);

/* Remembers the launch, so that its output and its fault are not lost if nobody waits for it. */
void jc_call_note_launch(const struct jc_launch *launch);

void jc_call_reset(void);

#endif
