/* Makes each watched call, and hands what it did to the modules that keep track. */
#include "gpu/watch.h"

#include "common/debug.h"
#include "common/status.h"
#include "gpu/allocations.h"
#include "gpu/captures.h"
#include "gpu/cuda.h"
#include "gpu/guards.h"
#include "gpu/hints.h"
#include "gpu/kernels.h"
#include "gpu/launches.h"
#include "gpu/milestones.h"
#include "gpu/overruns.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What a function means beyond its status. Every member but the name is optional. */
struct jc_role {
    const char *name;
    void (*before)(const struct jc_call *call);
    void (*succeeded)(const struct jc_call *call);
    void (*explain)(const struct jc_call *call, int code, char *cause, size_t cause_size);
    enum { PLAIN, LAUNCHES, FREES, HINTS, TELLS_LAST_ERROR, FAILS_AGAIN_LATER } kind;
};

/* Guards the modules' tables. Never held during the program's own call, which may block. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool fault_reported;
void (*jc_watch_redirect)(struct jc_call *call);
bool (*jc_watch_stand_in)(const struct jc_call *call, int *code);

static void report(const struct jc_call *call, int code, const struct jc_stack *stack);

static void explain_device(const struct jc_call *call, int code, char *cause, size_t cause_size)
{
    int count = 0;

    if (code == CUDA_INVALID_DEVICE && __real_cudaGetDeviceCount(&count) == 0)
        snprintf(cause, cause_size, CUDA_NO_SUCH_DEVICE, (int)jc_call_word(call, 0), count);
}

static bool is_unfinished(struct jc_stack *last_launch)
{
    return !fault_reported && jc_launches_unfinished(last_launch);
}

static void wait_for_fault(void)
{
    pthread_mutex_lock(&lock);
    jc_captures_abandon();
    pthread_mutex_unlock(&lock);

    int code = __real_cudaDeviceSynchronize();

    if (jc_status_is_fault(code))
        report(NULL, code, &(struct jc_stack){0});
}

/* A reset would throw away a fault that nobody has seen. */
static void before_reset(void)
{
    struct jc_stack last_launch;
    if (is_unfinished(&last_launch))
        wait_for_fault();
    jc_guards_reset();
}

static void after_reset(const struct jc_call *call)
{
    fault_reported = false;
    jc_launches_reset(call);
    jc_allocations_reset();
}

static void after_device_allocation(const struct jc_call *call)
{
    jc_allocations_add_device(call);
    /* Now, rather than inside whatever the program is timing. */
    jc_launches_prepare();
}

#define LAUNCH(function)                                                                           \
    {                                                                                              \
        function, .succeeded = jc_launches_add, .kind = LAUNCHES                                   \
    }
#define ALLOCATION(function, record)                                                               \
    {                                                                                              \
        function, .succeeded = (record), .explain = jc_allocations_explain_request                 \
    }
#define RELEASE(function)                                                                          \
    {                                                                                              \
        function, .succeeded = jc_allocations_free, .explain = jc_allocations_explain_free,        \
                  .kind = FREES                                                                    \
    }

static const struct jc_role roles[] = {
    LAUNCH("__cudaLaunchKernel"),
    LAUNCH("cudaLaunchKernel"),
    LAUNCH("cudaLaunchKernelExC"),
    LAUNCH("cudaLaunchCooperativeKernel"),
    {"__cudaGetKernel", .succeeded = jc_kernels_add_handle, .before = jc_kernels_expect,
     .kind = FAILS_AGAIN_LATER},
    {"cudaGraphLaunch", .succeeded = jc_launches_add_graph},
    {"cudaStreamBeginCapture", .succeeded = jc_launches_begin_capture},
    {"cudaStreamBeginCaptureToGraph", .succeeded = jc_launches_begin_capture},
    {"cudaStreamEndCapture", .before = jc_launches_end_capture},
    {"cudaStreamDestroy", .succeeded = jc_launches_end_capture},
    {"cudaDeviceSynchronize", .succeeded = jc_launches_all_done},
    {"cudaStreamSynchronize", .succeeded = jc_launches_stream_done},
    {"cudaDeviceReset", .succeeded = after_reset},
    {"cudaGetLastError", .kind = TELLS_LAST_ERROR},
    {"cudaPeekAtLastError", .kind = TELLS_LAST_ERROR},
    ALLOCATION("cudaMalloc", after_device_allocation),
    ALLOCATION("cudaMallocAsync", jc_allocations_add_device),
    ALLOCATION("cudaMallocFromPoolAsync", jc_allocations_add_device),
    ALLOCATION("cudaMallocManaged", jc_allocations_add_shared),
    ALLOCATION("cudaMallocHost", jc_allocations_add_shared),
    ALLOCATION("cudaHostAlloc", jc_allocations_add_shared),
    {"cudaMallocPitch", .succeeded = jc_allocations_add_pitched},
    {"cudaHostRegister", .succeeded = jc_allocations_add_registered},
    RELEASE("cudaFree"),
    RELEASE("cudaFreeAsync"),
    RELEASE("cudaFreeHost"),
    {"cudaMemcpy", .succeeded = jc_launches_copy_done, .explain = jc_allocations_explain_copy},
    {"cudaMemcpyAsync", .explain = jc_allocations_explain_copy},
    {"cudaMemset", .explain = jc_allocations_explain_fill},
    {"cudaMemsetAsync", .explain = jc_allocations_explain_fill},
    {"cudaMemPrefetchAsync", .explain = jc_hints_explain, .kind = HINTS},
    {"cudaMemAdvise", .explain = jc_hints_explain, .kind = HINTS},
    {"cudaSetDevice", .explain = explain_device},
};

static const struct jc_role *role_of(struct jc_function *function)
{
    static const struct jc_role no_role;
    const struct jc_role *role = __atomic_load_n(&function->role, __ATOMIC_RELAXED);

    if (role)
        return role;
    role = &no_role;
    for (size_t i = 0; i < sizeof roles / sizeof *roles; i++)
        if (strcmp(roles[i].name, function->name) == 0)
            role = &roles[i];
    __atomic_store_n(&function->role, role, __ATOMIC_RELAXED);
    return role;
}

static void describe(const struct jc_failure *failure, struct jc_event *event, char *cause,
                     size_t cause_size)
{
    const struct jc_call *call = failure->context;
    const struct jc_role *role = call ? role_of(call->function) : NULL;

    pthread_mutex_lock(&lock);
    if (jc_status_is_fault(failure->code))
        jc_launches_explain_fault(failure->code, event, cause, cause_size);
    else if (role && role->kind == LAUNCHES)
        jc_launches_explain_refusal(call, failure->code, event, cause, cause_size);
    else if (role && role->explain)
        role->explain(call, failure->code, cause, cause_size);
    pthread_mutex_unlock(&lock);
}

/* `call` is NULL for a synchronisation of our own. */
static void report(const struct jc_call *call, int code, const struct jc_stack *stack)
{
    bool is_named = call && role_of(call->function)->kind != LAUNCHES;
    bool is_hint = call && role_of(call->function)->kind == HINTS;

    fault_reported |= jc_status_is_fault(code);
    jc_status_failed(
        &(struct jc_failure){.call = is_named ? call->function->name : NULL,
                             .code = code,
                             .name = __real_cudaGetErrorName(code),
                             .text = __real_cudaGetErrorString(code),
                             .stack = stack,
                             .is_harmless = is_hint && jc_hints_are_refused(call, code),
                             .describe = describe,
                             .context = call});
}

static void run_locked(void (*step)(const struct jc_call *), const struct jc_call *call)
{
    if (step) {
        pthread_mutex_lock(&lock);
        step(call);
        pthread_mutex_unlock(&lock);
    }
}

static void failed(const struct jc_call *call, const struct jc_role *role, int code)
{
    struct jc_stack stack;

    jc_stack_capture(&stack);
    if (role->kind == TELLS_LAST_ERROR) {
        if (jc_status_is_fault(code) && !fault_reported)
            report(call, code, &stack);
        jc_status_looked(code, &stack);
    } else if (role->kind != FAILS_AGAIN_LATER) {
        report(call, code, &stack);
    }
}

static bool overruns_padded(uintptr_t address, size_t size)
{
    pthread_mutex_lock(&lock);
    bool does = jc_allocations_overruns(address, size);
    pthread_mutex_unlock(&lock);
    return does;
}

static bool is_padded;

__attribute__((constructor(102))) static void learn_of_padding(void)
{
    is_padded = getenv(JC_PADDED_VARIABLE);
}

/* True, with the status, if the real call is not to be made as it is. */
static bool stand_in(const struct jc_call *call, const struct jc_role *role, int *code)
{
    if (jc_watch_stand_in && jc_watch_stand_in(call, code))
        return true;
    return role->kind != LAUNCHES &&
           (jc_guards_stand_in(call, code) ||
            (is_padded && jc_overruns_refuse(call, overruns_padded, code)));
}

static bool starts_kernels(const struct jc_role *role)
{
    return role->kind == LAUNCHES || role->succeeded == jc_launches_add_graph;
}

/*
 * When cuda-gdb stops the host for reasons of its own, such as a call that fails or a module that
 * is loaded, it takes any warps that have come to a breakpoint past it, unseen.
 */
static void keep_host_still(void)
{
    if (jc_debug_is_attached() && !jc_captures_any())
        __real_cudaDeviceSynchronize();
}

int jc_watch(struct jc_call *call)
{
    const struct jc_role *role = role_of(call->function);

    if (jc_watch_redirect)
        jc_watch_redirect(call);
    if (role->succeeded == after_reset)
        before_reset();
    if (role->kind == FREES)
        jc_guards_approach(call);
    run_locked(role->kind == LAUNCHES ? jc_launches_approach : role->before, call);

    int code;
    if (!stand_in(call, role, &code))
        code = call->function->real(JC_UNPACKED(call->named, call->stacked));

    int saved = errno;

    if (code == 0 && starts_kernels(role))
        keep_host_still();
    if (code != 0)
        failed(call, role, code);
    else
        run_locked(role->succeeded, call);
    if (code == 0 && starts_kernels(role))
        jc_launch_finish_at_exit(is_unfinished, wait_for_fault);
    errno = saved;
    return code;
}

void jc_watch_capture_outside(void *stream, bool begins)
{
    pthread_mutex_lock(&lock);
    (begins ? jc_captures_add : jc_captures_remove)(stream);
    pthread_mutex_unlock(&lock);
}

static bool has_context(void)
{
    int (*current)(void **context) = cuda_driver_function("cuCtxGetCurrent");
    void *context = NULL;

    return current && current(&context) == 0 && context;
}

bool jc_watch_finish_cell(bool was_cut_short)
{
    if (!fault_reported && has_context() && (was_cut_short || !jc_captures_any())) {
        wait_for_fault();
        jc_launches_all_done(NULL);
        jc_milestones_recycle();
        jc_guards_check();
    }
    __real_cudaGetLastError();
    return !fault_reported;
}

static void looked(int code)
{
    struct jc_stack stack;

    jc_stack_capture(&stack);
    jc_status_looked(code, &stack);
}

const char *__wrap_cudaGetErrorName(int code)
{
    looked(code);
    return __real_cudaGetErrorName(code);
}

const char *__wrap_cudaGetErrorString(int code)
{
    looked(code);
    return __real_cudaGetErrorString(code);
}
