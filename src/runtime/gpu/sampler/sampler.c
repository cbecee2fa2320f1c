/*
 * The library behind --hotspots on a GPU. It is loaded as gpu/profile is, and has CUPTI note which
 * instruction each warp is at, and why it waits there, in the first context that the program makes.
 */
#include "common/event.h"
#include "gpu/cuda.h"
#include "gpu/sampler/cubins.h"
#include "gpu/sampler/cupti.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_INSTRUCTIONS = 1 << 16, MOST_REASONS = 128, STALLS_IN_AN_EVENT = 300 };
/* Each megabyte of the device's buffer costs the first launch 0.6 ms. */
enum { DEVICE_BYTES = 64 << 20, WORKER_MILLISECONDS = 5 };

typedef void resource_callback(void *unused, int domain, uint32_t what, const void *resource);

static struct {
    void *library;
    int (*checksum)(struct cupti_checksum *);
    int (*describe)(int result, const char **text);
} cupti;

static pid_t sampled_process;
static bool is_wanted;
static void *sampled_context;
static struct cupti_samples samples;
static size_t reason_count;
static uint32_t reasons[MOST_REASONS];
static char reason_names[MOST_REASONS][CUPTI_REASON_NAME_SIZE];

static int ask(const char *name, void *context, size_t count, const uintptr_t *values)
{
    int (*function)(struct cupti_request *) = dlsym(cupti.library, name);
    struct cupti_request request = {offsetof(struct cupti_request, values) + count * sizeof *values,
                                    .context = context};

    for (size_t i = 0; i < count; i++)
        request.values[i] = values[i];
    return function(&request);
}

static void send_failure(int result, const char *text)
{
    struct jc_event event;

    if (!text)
        cupti.describe(result, &text);
    jc_event_begin(&event, JC_EVENT_PROFILE_FAILED);
    jc_event_string(&event, "text", text ? text : "an unknown error");
    jc_event_bool(&event, "forbidden",
                  result == CUPTI_NO_PRIVILEGES || result == CUPTI_NO_VIRTUAL_PRIVILEGES);
    jc_event_send(&event);
    is_wanted = false;
}

static int list_reasons(void *context)
{
    char *names[MOST_REASONS];
    int result = ask("cuptiPCSamplingGetNumStallReasons", context, 1,
                     (uintptr_t[]){(uintptr_t)&reason_count});

    reason_count = reason_count < MOST_REASONS ? reason_count : MOST_REASONS;
    for (size_t i = 0; i < MOST_REASONS; i++)
        names[i] = reason_names[i];
    return result ? result
                  : ask("cuptiPCSamplingGetStallReasons", context, 3,
                        (uintptr_t[]){reason_count, (uintptr_t)reasons, (uintptr_t)names});
}

/* Only the pages that are written cost memory. */
static bool make_room(void)
{
    struct cupti_instruction *instructions = calloc(MOST_INSTRUCTIONS, sizeof *instructions);
    struct cupti_stall *stalls = calloc(MOST_INSTRUCTIONS * (reason_count + 1), sizeof *stalls);

    if (!instructions || !stalls) {
        free(instructions);
        free(stalls);
        return false;
    }
    for (size_t i = 0; i < MOST_INSTRUCTIONS; i++)
        instructions[i] =
            (struct cupti_instruction){sizeof *instructions, .stalls = stalls + i * reason_count};
    samples =
        (struct cupti_samples){sizeof samples, MOST_INSTRUCTIONS, .instructions = instructions};
    return true;
}

static int configure(void *context)
{
    const char *period = getenv("JUPYTER_CUDA_SAMPLING_PERIOD");
    struct cupti_setting settings[] = {
        {CUPTI_PERIOD, .values = {period ? strtoul(period, NULL, 10) : 0}},
        {CUPTI_REASONS, .values = {reason_count, (uintptr_t)reasons}},
        {CUPTI_DEVICE_BYTES, .values = {DEVICE_BYTES}},
        {CUPTI_DESTINATION, .values = {(uintptr_t)&samples}},
        {CUPTI_WORKER_MILLISECONDS, .values = {WORKER_MILLISECONDS}},
    };

    return ask("cuptiPCSamplingSetConfigurationAttribute", context, 2,
               (uintptr_t[]){sizeof settings / sizeof *settings, (uintptr_t)settings});
}

static void start_sampling(void *context)
{
    struct jc_event event;
    int result = ask("cuptiPCSamplingEnable", context, 0, NULL);

    if (result != 0) {
        send_failure(result, NULL);
        return;
    }
    if ((result = list_reasons(context)) != 0 || !make_room() ||
        (result = configure(context)) != 0) {
        send_failure(result, result ? NULL : "there is not enough memory");
        ask("cuptiPCSamplingDisable", context, 0, NULL);
        return;
    }
    sampled_context = context;
    jc_event_begin(&event, JC_EVENT_PROFILE_BEGIN);
    jc_event_string(&event, "device", "gpu");
    jc_event_send(&event);
}

/* NULL for a counter that is no reason, or that counts a part of another's samples again. */
static const char *name_of_reason(uint32_t reason)
{
    static const char prefix[] = "smsp__pcsamp_warps_issue_stalled_";

    for (size_t i = 0; i < reason_count; i++)
        if (reasons[i] == reason && strncmp(reason_names[i], prefix, strlen(prefix)) == 0 &&
            !strstr(reason_names[i], "_not_issued"))
            return reason_names[i] + strlen(prefix);
    return NULL;
}

static int by_function(const void *one, const void *other)
{
    const struct cupti_instruction *left = one, *right = other;

    if (left->checksum != right->checksum)
        return left->checksum < right->checksum ? -1 : 1;
    return strcmp(left->function ? left->function : "", right->function ? right->function : "");
}

/* Returns how many it has added. */
static int add_stalls(struct jc_event *event, const struct cupti_instruction *instruction)
{
    for (size_t i = 0; i < instruction->stall_count; i++) {
        const char *reason = name_of_reason(instruction->stalls[i].reason);

        if (!reason)
            continue;
        jc_event_open_array(event, NULL);
        jc_event_integer(event, NULL, (long long)instruction->offset);
        jc_event_string(event, NULL, reason);
        jc_event_integer(event, NULL, instruction->stalls[i].samples);
        jc_event_close(event);
    }
    return (int)instruction->stall_count;
}

static void send_samples(void)
{
    const struct cupti_instruction *next = samples.instructions, *end = next + samples.count;
    struct jc_event event;
    char cubin[64];
    bool has_cubin = false;

    qsort(samples.instructions, samples.count, sizeof *next, by_function);
    while (next < end) {
        const struct cupti_instruction *first = next;

        if (first == samples.instructions || first[-1].checksum != first->checksum)
            has_cubin = jc_cubins_save(first->checksum, cubin, sizeof cubin);
        jc_event_begin(&event, JC_EVENT_PROFILE_STALLS);
        jc_event_string(&event, "kernel", first->function);
        jc_event_string(&event, "cubin", has_cubin ? cubin : NULL);
        jc_event_open_array(&event, "stalls");
        for (int added = 0; next < end && added < STALLS_IN_AN_EVENT && !by_function(first, next);)
            added += add_stalls(&event, next++);
        jc_event_send(&event);
    }
}

static void stop_sampling(void)
{
    int (*synchronize)(void) = cuda_driver_function("cuCtxSynchronize");
    struct jc_event event;

    if (!sampled_context || getpid() != sampled_process)
        return;
    if (synchronize)
        synchronize();

    struct cupti_stall *stalls = samples.instructions->stalls;
    ask("cuptiPCSamplingDisable", sampled_context, 0, NULL);
    sampled_context = NULL;
    send_samples();
    jc_event_begin(&event, JC_EVENT_PROFILE_END);
    jc_event_bool(&event, "overflowed", samples.overflowed || samples.dropped > samples.total / 20);
    jc_event_send(&event);
    free(samples.instructions);
    free(stalls);
}

static void keep_module(const struct cupti_module *module)
{
    struct cupti_checksum request = {sizeof request, module->size, .image = module->image};

    if (jc_cubins_have_lines(module->image, module->size) && cupti.checksum(&request) == 0)
        jc_cubins_keep(request.checksum, module->image, module->size);
}

static void on_resource(void *unused, int domain, uint32_t what, const void *data)
{
    const struct cupti_resource *resource = data;

    (void)unused, (void)domain;
    if (what == CUPTI_MODULE_LOADED)
        keep_module(resource->module);
    else if (what == CUPTI_CONTEXT_MADE && is_wanted && !sampled_context)
        start_sampling(resource->context);
    else if (what == CUPTI_CONTEXT_ENDING && resource->context == sampled_context)
        stop_sampling();
}

/* Once for a process. Returns NULL, or what went wrong. */
static const char *subscribe(void)
{
    const char *path = getenv("JUPYTER_CUDA_CUPTI"), *problem = NULL;
    void *library = dlopen(path ? path : "libcupti.so", RTLD_LAZY), *subscriber;

    if (!library)
        return dlerror();

    int (*add)(void **, resource_callback *, void *) = dlsym(library, "cuptiSubscribe");
    int (*enable)(uint32_t, void *, int) = dlsym(library, "cuptiEnableDomain");
    cupti.checksum = dlsym(library, "cuptiGetCubinCrc");
    cupti.describe = dlsym(library, "cuptiGetResultString");
    if (!add || !enable || !cupti.checksum || !cupti.describe ||
        !dlsym(library, "cuptiPCSamplingEnable"))
        return "the library lacks PC sampling";

    int result = add(&subscriber, on_resource, NULL);
    if (result == 0 && (result = enable(1, subscriber, CUPTI_RESOURCES)) == 0)
        cupti.library = library;
    else
        cupti.describe(result, &problem);
    return problem;
}

static void begin(void)
{
    const char *problem = cupti.library ? NULL : subscribe();

    sampled_process = getpid();
    is_wanted = true;
    if (!cupti.library)
        send_failure(0, problem ? problem : "an unknown error");
}

/* The driver calls this from cuInit. */
int InitializeInjection(void)
{
    if (!sampled_process) {
        begin();
        atexit(stop_sampling);
    }
    return 1;
}

/* A live process calls these two. */
void jc_profiler_begin_cell(void)
{
    int (*current)(void **context) = cuda_driver_function("cuCtxGetCurrent");
    void *context = NULL;

    begin();
    if (is_wanted && current && current(&context) == 0 && context)
        start_sampling(context);
}

void jc_profiler_end_cell(void)
{
    stop_sampling();
    is_wanted = false;
}
