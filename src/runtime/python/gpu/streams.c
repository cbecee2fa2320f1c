/* Stands between a host function and the watcher. */
#include "python/gpu/streams.h"

#include "gpu/cuda.h"
#include "gpu/watch.h"

#include <stdatomic.h>
#include <string.h>

enum { LAST_DEFAULT_STREAM = 2, DEVICE_TO_DEVICE = 3, CONFIG_WORDS = 7, CONFIG_STREAM = 4 };

int __real_cudaStreamSynchronize(void *stream);
int __real_cudaMemcpyAsync(void *to, const void *from, size_t size, int kind, void *stream);
int __real_cudaMemsetAsync(void *to, int value, size_t size, void *stream);

/* Weak, since few libraries link cuBLAS. */
__attribute__((weak)) int __real_cublasCreate_v2(void **handle);
__attribute__((weak)) int __real_cublasDestroy_v2(void *handle);
__attribute__((weak)) int __real_cublasSetStream_v2(void *handle, void *stream);

/* The word of each function's arguments that is its stream. */
static const struct {
    const char *name;
    int word;
} stream_words[] = {
    {"__cudaLaunchKernel", 7},          {"cudaLaunchKernel", 7},
    {"cudaLaunchCooperativeKernel", 7}, {"cudaGraphLaunch", 1},
    {"cudaLaunchHostFunc", 0},          {"cudaStreamAddCallback", 0},
    {"cudaStreamSynchronize", 0},       {"cudaStreamQuery", 0},
    {"cudaStreamWaitEvent", 0},         {"cudaEventRecord", 1},
    {"cudaEventRecordWithFlags", 1},    {"cudaMemcpyAsync", 4},
    {"cudaMemcpy2DAsync", 7},           {"cudaMemcpy3DAsync", 1},
    {"cudaMemcpyPeerAsync", 5},         {"cudaMemcpyToSymbolAsync", 5},
    {"cudaMemcpyFromSymbolAsync", 5},   {"cudaMemsetAsync", 3},
    {"cudaMemset2DAsync", 5},           {"cudaMallocAsync", 2},
    {"cudaMallocFromPoolAsync", 3},     {"cudaFreeAsync", 1},
};

static struct jc_streams_handles *handles;
static _Thread_local struct {
    void *stream; /* NULL outside a call, and for the default stream itself */
    bool is_captured;
    jc_word config[CONFIG_WORDS];
} caller;

static bool is(const struct jc_call *call, const char *name)
{
    return strcmp(call->function->name, name) == 0;
}

static int stream_word(const struct jc_call *call)
{
    for (size_t i = 0; i < sizeof stream_words / sizeof *stream_words; i++)
        if (is(call, stream_words[i].name))
            return stream_words[i].word;
    return -1;
}

static void redirect(struct jc_call *call)
{
    int index = caller.stream ? stream_word(call) : -1;
    jc_word *word = index < 0                ? NULL
                    : index < JC_NAMED_WORDS ? &call->named[index]
                                             : &call->stacked->words[index - JC_NAMED_WORDS];

    if (caller.stream && is(call, "cudaLaunchKernelExC") && call->named[0]) {
        memcpy(caller.config, (const void *)call->named[0], sizeof caller.config);
        call->named[0] = (jc_word)caller.config;
        word = &caller.config[CONFIG_STREAM];
    }
    if (word && *word <= LAST_DEFAULT_STREAM)
        *word = (jc_word)caller.stream;
}

static int copy(const jc_word *words)
{
    int code = __real_cudaMemcpyAsync((void *)words[0], (const void *)words[1], words[2],
                                      (int)words[3], caller.stream);

    return code || (int)words[3] == DEVICE_TO_DEVICE ? code
                                                     : __real_cudaStreamSynchronize(caller.stream);
}

/* For a rarer copy that has no stream, the two streams take turns. */
static int take_turns(const struct jc_call *call)
{
    int code = __real_cudaStreamSynchronize(caller.stream);

    if (!code)
        code = call->function->real(JC_UNPACKED(call->named, call->stacked));
    return code ? code : __real_cudaStreamSynchronize(NULL);
}

static bool stand_in(const struct jc_call *call, int *code)
{
    const char *name = call->function->name;

    if (!caller.stream)
        return false;
    if (is(call, "cudaMemcpy"))
        *code = copy(call->named);
    else if (is(call, "cudaMemset"))
        *code = __real_cudaMemsetAsync((void *)call->named[0], (int)call->named[1], call->named[2],
                                       caller.stream);
    /* A graph keeps the order, and has nothing to wait for yet. */
    else if (caller.is_captured &&
             (is(call, "cudaDeviceSynchronize") ||
              (is(call, "cudaStreamSynchronize") && call->named[0] == (jc_word)caller.stream)))
        *code = 0;
    else if ((strstr(name, "Memcpy") || strstr(name, "Memset")) && !strstr(name, "Graph") &&
             stream_word(call) < 0)
        *code = take_turns(call);
    else
        return false;
    return true;
}

/* Returns whether the list had `old`. */
static bool replace_handle(void *old, void *new)
{
    for (int i = 0; handles && i < JC_STREAMS_MOST_HANDLES; i++)
        if (atomic_compare_exchange_strong(&handles->items[i], &(void *){old}, new))
            return true;
    return false;
}

int __wrap_cublasSetStream_v2(void *handle, void *stream)
{
    bool is_default = (jc_word)stream <= LAST_DEFAULT_STREAM;

    replace_handle(handle, NULL);
    if (is_default)
        replace_handle(NULL, handle);
    return __real_cublasSetStream_v2(handle, is_default && caller.stream ? caller.stream : stream);
}

int __wrap_cublasCreate_v2(void **handle)
{
    int status = __real_cublasCreate_v2(handle);

    return status ? status : __wrap_cublasSetStream_v2(*handle, NULL);
}

int __wrap_cublasDestroy_v2(void *handle)
{
    replace_handle(handle, NULL);
    return __real_cublasDestroy_v2(handle);
}

void jc_streams_begin(void *stream, bool is_captured, struct jc_streams_handles *shared)
{
    handles = shared;
    caller.stream = stream;
    caller.is_captured = is_captured;
    jc_watch_redirect = redirect;
    jc_watch_stand_in = stand_in;
    for (int i = 0; __real_cublasSetStream_v2 && i < JC_STREAMS_MOST_HANDLES; i++)
        if (handles->items[i])
            __real_cublasSetStream_v2(handles->items[i], stream);
    if (is_captured)
        jc_watch_capture_outside(stream, true);
}

void jc_streams_end(void)
{
    if (caller.is_captured)
        jc_watch_capture_outside(caller.stream, false);
    caller.stream = NULL;
    caller.is_captured = false;
}
