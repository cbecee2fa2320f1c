/* A thread that had no context, such as a new one of autograd's, keeps this one. */
#include "python/context.h"

#include "gpu/cuda.h"

static int (*get_context)(void **context), (*set_context)(void *context);
static int (*is_capturing)(void *stream, int *status);

/* Python has loaded the driver by now. */
__attribute__((constructor)) static void find_driver(void)
{
    get_context = cuda_driver_function("cuCtxGetCurrent");
    set_context = cuda_driver_function("cuCtxSetCurrent");
    is_capturing = cuda_driver_function("cuStreamIsCapturing");
}

void *jc_python_enter(const struct jc_python_target *target)
{
    void *before = NULL;

    get_context(&before);
    if (before != target->context)
        set_context(target->context);
    return before;
}

void jc_python_leave(const struct jc_python_target *target, void *before)
{
    if (before && before != target->context)
        set_context(before);
}

bool jc_python_is_captured(const struct jc_python_target *target)
{
    int status = 0;

    return target->stream && is_capturing(target->stream, &status) == 0 && status != 0;
}
