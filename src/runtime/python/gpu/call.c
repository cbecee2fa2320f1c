/* Calls a host function inside Python, and comes back even if that crashes or exits. */
#include "common/crash.h"
#include "common/delivery.h"
#include "common/status.h"
#include "gpu/cuda.h"
#include "python/context.h"
#include "python/gpu/streams.h"

#include <setjmp.h>
#include <stdio.h>

#define EXPORTED __attribute__((visibility("default")))

/* As python/jupyter_cuda/in_process.py packs it. */
struct request {
    struct jc_python_target target;
    struct jc_streams_handles *handles;
    int64_t event_file;
    struct jc_python_arguments arguments;
};

struct ending {
    int32_t signal, has_exited, status, has_events;
    char result[];
};

_Noreturn void __real_exit(int status);

static _Thread_local struct {
    struct ending *ending; /* NULL outside a call */
    sigjmp_buf back;
} call;

void __wrap_exit(int status)
{
    if (!call.ending)
        __real_exit(status);
    *call.ending = (struct ending){.has_exited = true, .status = status};
    siglongjmp(call.back, 1);
}

static void survive(int signal)
{
    sigset_t blocked;

    if (!call.ending)
        return;
    call.ending->signal = signal;
    sigemptyset(&blocked);
    sigaddset(&blocked, signal);
    pthread_sigmask(SIG_UNBLOCK, &blocked, NULL);
    siglongjmp(call.back, 1);
}

/* Returns whether there is more to the ending than a result. */
EXPORTED bool jc_python_call(const struct request *request, struct ending *ending)
{
    const struct jc_python_entry *entry = request->target.function;
    void *context = jc_python_enter(&request->target);
    struct jc_crash_handlers before;
    JC_PYTHON_UNPACK(&request->arguments, bytes, arguments);

    jc_delivery_begin_call((int)request->event_file);
    jc_streams_begin(request->target.stream, jc_python_is_captured(&request->target),
                     request->handles);
    jc_crash_set_survivor(&(struct jc_crash_survivor){.survive = survive});
    jc_crash_take_over(&before);
    call.ending = ending;
    if (!sigsetjmp(call.back, 0))
        entry->call(arguments, ending->result);
    call.ending = NULL;
    jc_crash_hand_back(&before);
    jc_streams_end();
    jc_status_flush();
    ending->has_events = jc_delivery_end_call();
    /* Or the next call would be blamed for it. */
    if (ending->has_events)
        __real_cudaGetLastError();
    jc_python_leave(&request->target, context);
    return ending->signal || ending->has_exited || ending->has_events;
}

/* The driver's handle for a kernel, in the current context. Returns the runtime's status. */
EXPORTED int jc_python_function(const struct jc_python_entry *entry, void **function)
{
    return __real_cudaGetFuncBySymbol(function, entry->kernel);
}
