/* How every call of the runtime API begins and fails, and the calls that tell of errors. */
#include "cpu/api/call.h"

#include "common/launch.h"
#include "common/status.h"
#include "cpu/executor/block.h"
#include "cpu/executor/fault.h"
#include "cpu/executor/output.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>

static const struct {
    cudaError_t code;
    const char *name, *text;
} errors[] = {
#define JC_ERROR(name, value, text) {name, #name, text},
#include "cpu/include/jc/error_list.h"
#undef JC_ERROR
};

static __thread struct running_call {
    const char *name;
    const char *kernel;
    const struct jc_stack *stack;
} running;

/* A kernel's errors are its own, and not those of the thread that happens to run it. */
static __thread cudaError_t last_host_error, last_kernel_error;

/* A launch returns before a GPU would have faulted, so the error waits until someone asks. */
static atomic_bool is_fault_known;

static struct jc_stack last_launch;
static pthread_mutex_t last_launch_lock = PTHREAD_MUTEX_INITIALIZER;

static cudaError_t *last_error(void)
{
    return jc_self ? &last_kernel_error : &last_host_error;
}

static const char *describe_code(cudaError_t code, bool as_name)
{
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++)
        if (errors[i].code == code)
            return as_name ? errors[i].name : errors[i].text;
    return "unrecognized error code";
}

static void describe_failure(const struct jc_failure *failure, struct jc_event *event, char *cause,
                             size_t cause_size)
{
    if (!failure->context) {
        jc_fault_describe(event, cause, cause_size);
        return;
    }
    jc_event_string(event, "kernel", running.kernel);
    snprintf(cause, cause_size, "%s", (const char *)failure->context);
}

/* With no cause, the failure is the kernel's fault. */
static cudaError_t fail(cudaError_t code, const char *cause)
{
    struct jc_stack here;

    *last_error() = code;
    if (!cause && !jc_fault_needs_report())
        return code;
    jc_capture_stack(&here);
    jc_status_failed(&(struct jc_failure){
        running.name, (int)code, describe_code(code, true), describe_code(code, false),
        running.stack ? running.stack : &here, describe_failure, cause, false});
    return code;
}

static cudaError_t fail_formatted(cudaError_t code, const char *cause, va_list arguments)
{
    char text[512];

    vsnprintf(text, sizeof text, cause, arguments);
    return fail(code, text);
}

cudaError_t jc_call_fail(cudaError_t code, const char *cause, ...)
{
    va_list arguments;

    va_start(arguments, cause);
    fail_formatted(code, cause, arguments);
    va_end(arguments);
    return code;
}

cudaError_t jc_api_fail(cudaError_t code, const char *call, const char *cause, ...)
{
    va_list arguments;

    jc_call_begin(call);
    va_start(arguments, cause);
    fail_formatted(code, cause, arguments);
    va_end(arguments);
    return code;
}

void jc_call_begin(const char *call)
{
    running = (struct running_call){.name = call};
}

const char *jc_call_name(void)
{
    return running.name;
}

void jc_call_is_launch(const char *kernel, const struct jc_stack *stack)
{
    running.kernel = kernel;
    running.stack = stack;
}

cudaError_t jc_call_check_sticky(void)
{
    return is_fault_known ? fail(jc_fault_code(), NULL) : cudaSuccess;
}

cudaError_t jc_api_enter(const char *call)
{
    jc_call_begin(call);
    return jc_call_check_sticky();
}

cudaError_t jc_call_notice_fault(void)
{
    if (jc_fault_code() != cudaSuccess)
        is_fault_known = true;
    return jc_call_check_sticky();
}

cudaError_t jc_call_wait(void)
{
    jc_output_flush();
    return jc_call_notice_fault();
}

static bool is_unfinished(struct jc_stack *launch)
{
    pthread_mutex_lock(&last_launch_lock);
    *launch = last_launch;
    pthread_mutex_unlock(&last_launch_lock);
    return jc_output_is_waiting() || (jc_fault_code() != cudaSuccess && !is_fault_known);
}

static void wait_at_exit(void)
{
    jc_call_begin(NULL);
    jc_call_is_launch(NULL, &last_launch);
    jc_call_wait();
}

void jc_call_note_launch(const struct jc_launch *launch)
{
    pthread_mutex_lock(&last_launch_lock);
    last_launch = launch->stack;
    pthread_mutex_unlock(&last_launch_lock);
    jc_launch_finish_at_exit(is_unfinished, wait_at_exit);
}

void jc_call_reset(void)
{
    jc_fault_clear();
    is_fault_known = false;
    last_host_error = cudaSuccess;
}

static cudaError_t look_at(cudaError_t code)
{
    struct jc_stack stack;

    if (code != cudaSuccess) {
        jc_capture_stack(&stack);
        jc_status_looked((int)code, &stack);
    }
    return code;
}

cudaError_t cudaGetLastError(void)
{
    cudaError_t code = *last_error();

    *last_error() = cudaSuccess;
    return look_at(code);
}

cudaError_t cudaPeekAtLastError(void)
{
    return look_at(*last_error());
}

const char *cudaGetErrorName(cudaError_t error)
{
    return describe_code(look_at(error), true);
}

const char *cudaGetErrorString(cudaError_t error)
{
    return describe_code(look_at(error), false);
}
