/* Keeps the launches that may still be running, and explains one that was refused or faulted. */
#include "gpu/launches.h"

#include "common/debug.h"
#include "gpu/allocations.h"
#include "gpu/captures.h"
#include "gpu/cuda.h"
#include "gpu/kernels.h"
#include "gpu/milestones.h"

#include <stdio.h>
#include <string.h>

enum { RUN_LIMIT = 512, SUSPECT_LIMIT = 6, NAME_SIZE = 160, DEVICE_TO_HOST = 2 };

#define LEGACY_STREAM ((void *)1)
#define PER_THREAD_STREAM ((void *)2)
/* Stands for the stream of a launch that was captured into a graph. */
#define CAPTURED ((void *)-1)

struct launch {
    struct jc_launch_shape shape;
    const void *identity;
    void **arguments;
    void *stream;
};

/* The start of cudaLaunchConfig_t. */
struct launch_config {
    struct jc_launch_shape shape;
    void *stream;
};

/* Launches of one kernel from one place into one stream, with nothing that tells them apart. */
struct run {
    uint64_t place;
    const void *identity;
    void *stream;
    int milestone; /* passed once they have all finished; 0 for none */
    struct jc_kernel *kernel;
    struct jc_stack stack;
    const void *pointers[JC_PARAMETERS_KEPT]; /* the latest launch's */
};

static struct run runs[RUN_LIMIT];
static int run_count;
static bool graph_pending, unfinished;
static struct jc_stack last_stack;

static void *stream_of(const struct jc_call *call, void *stream)
{
    if (stream)
        return stream;
    return call->function->per_thread_stream ? PER_THREAD_STREAM : LEGACY_STREAM;
}

static struct launch launch_of(const struct jc_call *call)
{
    struct launch launch = {0};

    if (strcmp(call->function->name, "cudaLaunchKernelExC") == 0) {
        const struct launch_config *config = (const void *)jc_call_word(call, 0);

        if (config)
            launch = (struct launch){.shape = config->shape, .stream = config->stream};
        launch.identity = (const void *)jc_call_word(call, 1);
        launch.arguments = (void **)jc_call_word(call, 2);
    } else {
        launch.identity = (const void *)jc_call_word(call, 0);
        memcpy(launch.shape.grid, &call->named[1], sizeof launch.shape.grid);
        memcpy(launch.shape.block, &call->named[3], sizeof launch.shape.block);
        launch.arguments = (void **)jc_call_word(call, 5);
        launch.shape.dynamic_shared = jc_call_word(call, 6);
        launch.stream = (void *)jc_call_word(call, 7);
    }
    launch.stream = stream_of(call, launch.stream);
    if (jc_captures_include(launch.stream))
        launch.stream = CAPTURED;
    return launch;
}

void jc_launches_prepare(void)
{
    if (!jc_captures_any())
        jc_milestones_prepare();
}

static bool continues(const struct run *run, const struct launch *launch, uint64_t place)
{
    return !run->milestone && run->place == place && run->identity == launch->identity &&
           run->stream == launch->stream;
}

/* The place of the launch that this thread is making. */
static _Thread_local struct jc_stack approaching;

void jc_launches_approach(const struct jc_call *call)
{
    struct launch launch = launch_of(call);
    struct run *previous = NULL;

    jc_stack_capture(&approaching);
    if (jc_debug_page)
        jc_debug_page->dynamic_shared = launch.shape.dynamic_shared;
    for (int i = run_count; i-- > 0 && !previous;)
        if (runs[i].stream == launch.stream)
            previous = &runs[i];
    /* A loop over one launch needs no milestones, so its timing is left alone. */
    if (previous && !previous->milestone && !jc_captures_any() &&
        !continues(previous, &launch, jc_stack_hash(&approaching)))
        previous->milestone = jc_milestones_enqueue(launch.stream);
}

static struct run *run_for(const struct launch *launch)
{
    uint64_t place = jc_stack_hash(&approaching);

    for (int i = run_count; i-- > 0;) {
        if (continues(&runs[i], launch, place))
            return &runs[i];
        if (runs[i].milestone && runs[i].stream == launch->stream)
            break;
    }
    if (run_count == RUN_LIMIT)
        return NULL;
    runs[run_count] = (struct run){.place = place,
                                   .identity = launch->identity,
                                   .stream = launch->stream,
                                   .kernel = jc_kernels_find(launch->identity),
                                   .stack = approaching};
    return &runs[run_count++];
}

void jc_launches_add(const struct jc_call *call)
{
    struct launch launch = launch_of(call);
    struct run *run = run_for(&launch);

    if (launch.stream != CAPTURED) {
        unfinished = true;
        last_stack = approaching;
    }
    if (!run || !run->kernel)
        return;
    jc_kernel_learn_parameters(run->kernel);
    for (int i = 0; i < JC_PARAMETERS_KEPT; i++)
        if (run->kernel->pointer_sized >> i & 1)
            memcpy(&run->pointers[i], launch.arguments[i], sizeof(void *));
}

void jc_launches_begin_capture(const struct jc_call *call)
{
    jc_captures_add(stream_of(call, (void *)jc_call_word(call, 0)));
}

void jc_launches_end_capture(const struct jc_call *call)
{
    jc_captures_remove(stream_of(call, (void *)jc_call_word(call, 0)));
}

void jc_launches_add_graph(const struct jc_call *call)
{
    (void)call;
    graph_pending = unfinished = true;
    jc_stack_capture(&last_stack);
}

/* `stream` is NULL for all. Captured launches stay, since their graph can run again. */
static void forget(const void *stream)
{
    int kept = 0;

    for (int i = 0; i < run_count; i++)
        if (runs[i].stream == CAPTURED || (stream && runs[i].stream != stream))
            runs[kept++] = runs[i];
    run_count = kept;
}

void jc_launches_all_done(const struct jc_call *call)
{
    (void)call;
    forget(NULL);
    graph_pending = unfinished = false;
}

void jc_launches_stream_done(const struct jc_call *call)
{
    forget(stream_of(call, (void *)jc_call_word(call, 0)));
}

void jc_launches_copy_done(const struct jc_call *call)
{
    if ((int)jc_call_word(call, 3) == DEVICE_TO_HOST && jc_call_word(call, 2) > 0)
        forget(stream_of(call, NULL));
}

void jc_launches_reset(const struct jc_call *call)
{
    jc_launches_all_done(call);
    run_count = 0;
    jc_captures_reset();
    jc_milestones_reset();
}

bool jc_launches_unfinished(struct jc_stack *last_launch)
{
    *last_launch = last_stack;
    return unfinished;
}

static void add_name(struct jc_event *event, const struct jc_kernel *kernel)
{
    char name[NAME_SIZE];

    if (kernel) {
        jc_kernel_name(kernel, name, sizeof name);
        jc_event_string(event, "kernel", name);
    }
}

static unsigned device_limit(int attribute)
{
    int device = 0, value = 0;

    __real_cudaGetDevice(&device);
    __real_cudaDeviceGetAttribute(&value, attribute, device);
    return (unsigned)value;
}

void jc_launches_explain_refusal(const struct jc_call *call, int code, struct jc_event *event,
                                 char *cause, size_t cause_size)
{
    struct launch launch = launch_of(call);
    const struct jc_kernel *kernel = jc_kernels_find(launch.identity);
    struct cuda_kernel_attributes attributes = {0};

    add_name(event, kernel);
    if (code != CUDA_INVALID_VALUE && code != CUDA_INVALID_CONFIGURATION &&
        code != CUDA_OUT_OF_RESOURCES)
        return;
    if (kernel)
        __real_cudaFuncGetAttributes(&attributes, kernel->stub);

    struct jc_launch_limits limits = {.threads_per_block = device_limit(CUDA_THREADS_PER_BLOCK),
                                      .shared = device_limit(CUDA_SHARED_PER_BLOCK),
                                      .shared_opt_in = device_limit(CUDA_SHARED_OPT_IN),
                                      .kernel_static_shared = attributes.static_shared,
                                      .kernel_dynamic_shared = (size_t)attributes.dynamic_shared,
                                      .kernel_threads = (unsigned)attributes.threads,
                                      .kernel_registers = (unsigned)attributes.registers};
    for (int axis = 0; axis < 3; axis++) {
        limits.block[axis] = device_limit(CUDA_BLOCK_X + axis);
        limits.grid[axis] = device_limit(CUDA_GRID_X + axis);
    }
    jc_launch_breaks_limit(&launch.shape, &limits, cause, cause_size);
}

/* In a stream, a passed milestone clears all before it, and one not passed all after it. */
static bool is_suspect(int index)
{
    if (runs[index].stream == CAPTURED)
        return graph_pending;
    for (int i = 0; i < run_count; i++)
        if (runs[i].stream == runs[index].stream && runs[i].milestone &&
            jc_milestones_passed(runs[i].milestone) == (i >= index))
            return false;
    return true;
}

/* Null is blamed last, since it is also how a program says that it has nothing to pass. */
static bool blame_argument(const struct run *run, bool null_too, char *cause, size_t cause_size)
{
    for (int i = 0; run->kernel && i < JC_PARAMETERS_KEPT; i++) {
        char name[NAME_SIZE];

        if (!(run->kernel->pointer_sized >> i & 1) || !jc_kernel_takes_pointer(run->kernel, i))
            continue;
        const char *problem = jc_allocations_unfit_for_device(run->pointers[i]);
        if (!problem || (!run->pointers[i] && !null_too))
            continue;
        jc_kernel_name(run->kernel, name, sizeof name);
        snprintf(cause, cause_size, "argument %d of %s is %s", i + 1, name, problem);
        return true;
    }
    return false;
}

void jc_launches_explain_fault(int code, struct jc_event *event, char *cause, size_t cause_size)
{
    const struct run *suspects[SUSPECT_LIMIT];
    int count = 0;

    for (int i = 0; i < run_count && count < SUSPECT_LIMIT; i++)
        if (is_suspect(i))
            suspects[count++] = &runs[i];
    jc_event_open_array(event, "suspects");
    for (int i = 0; i < count; i++) {
        jc_event_open_object(event, NULL);
        add_name(event, suspects[i]->kernel);
        jc_event_stack(event, &suspects[i]->stack);
        jc_event_close(event);
    }
    jc_event_close(event);

    for (int null_too = 0; code == CUDA_ILLEGAL_ADDRESS && null_too <= 1; null_too++)
        for (int i = 0; i < count; i++)
            if (blame_argument(suspects[i], null_too, cause, cause_size))
                return;
}
