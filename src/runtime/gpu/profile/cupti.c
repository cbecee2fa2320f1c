/*
 * The GPU's profiler: a library that the driver loads into any program when CUDA_INJECTION64_PATH
 * names it. It reads CUPTI's activity records, and needs none of the toolkit's headers.
 */
#include "common/event.h"
#include "gpu/cuda.h"
#include "profile/record.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { BUFFER_SIZE = 1 << 20, FLUSH_EVEN_UNFINISHED = 1, PAGEABLE = 1 };
enum record_kind { RECORD_COPY = 1, RECORD_SET = 2, RECORD_CONTEXT = 9, RECORD_KERNEL = 10 };

/* The leading members of the records, which CUDA 12 and 13 lay out alike. */
struct kernel_record {
    uint32_t kind;
    uint16_t unused_configuration, registers;
    uint32_t unused_cache[2];
    uint64_t start, end, unused_completed;
    uint32_t device, context, stream;
    uint32_t grid[3], block[3];
    uint32_t static_shared, dynamic_shared;
    uint32_t unused_local[3];
    uint64_t unused_grid;
    const char *name;
};

struct transfer_record {
    uint32_t kind;
    uint8_t direction, from, to, unused_flags; /* only in a copy */
    uint64_t bytes, start, end;
    uint32_t device, context, stream;
};

struct context_record {
    uint32_t kind, context, device;
    uint16_t unused_api, default_stream;
};

typedef void buffer_request(uint8_t **buffer, size_t *size, size_t *record_limit);
typedef void buffer_return(void *context, uint32_t stream, uint8_t *buffer, size_t size,
                           size_t filled);

static struct {
    int (*enable)(int kind);
    int (*disable)(int kind);
    int (*register_callbacks)(buffer_request *, buffer_return *);
    int (*next_record)(uint8_t *buffer, size_t filled, void **record);
    int (*count_dropped)(void *context, uint32_t stream, size_t *dropped);
    int (*flush)(uint32_t flags);
    int (*describe)(int result, const char **text);
} cupti;

static const int kinds[] = {RECORD_CONTEXT, RECORD_KERNEL, RECORD_COPY, RECORD_SET};
static pid_t profiled;
static bool is_recording;
static uint32_t default_stream;

static uint64_t stream_number(uint32_t stream)
{
    return stream == default_stream ? 0 : stream;
}

static void add_timed(const struct jc_activity *activity)
{
    if (activity->start && activity->end)
        jc_record_add(activity);
    else
        jc_record_lose(1);
}

static void add_kernel(const struct kernel_record *record)
{
    add_timed(&(struct jc_activity){
        .kind = "kernel",
        .name = record->name ? record->name : "an unnamed kernel",
        .start = record->start,
        .end = record->end,
        .stream = stream_number(record->stream),
        .grid = {record->grid[0], record->grid[1], record->grid[2]},
        .block = {record->block[0], record->block[1], record->block[2]},
        .registers = record->registers,
        .shared = record->static_shared + record->dynamic_shared,
    });
}

static void add_transfer(const struct transfer_record *record)
{
    static const char *const directions[] = {
        "somewhere",        "host to device", "device to host",  "host to array",
        "array to host",    "array to array", "array to device", "device to array",
        "device to device", "host to host",   "GPU to GPU"};
    bool is_copy = record->kind == RECORD_COPY;
    size_t known = sizeof directions / sizeof *directions;
    char name[64] = "memset";

    if (is_copy)
        snprintf(name, sizeof name, "copy %s%s",
                 directions[record->direction < known ? record->direction : 0],
                 record->from == PAGEABLE || record->to == PAGEABLE ? " (pageable)" : "");
    add_timed(&(struct jc_activity){.kind = is_copy ? "copy" : "set",
                                    .name = name,
                                    .start = record->start,
                                    .end = record->end,
                                    .stream = stream_number(record->stream),
                                    .bytes = record->bytes});
}

static void on_buffer_request(uint8_t **buffer, size_t *size, size_t *record_limit)
{
    *buffer = malloc(BUFFER_SIZE);
    *size = *buffer ? BUFFER_SIZE : 0;
    *record_limit = 0;
}

static void on_buffer_return(void *context, uint32_t stream, uint8_t *buffer, size_t size,
                             size_t filled)
{
    void *record = NULL;
    size_t dropped = 0;

    (void)size;
    while (cupti.next_record(buffer, filled, &record) == 0) {
        uint32_t kind = *(const uint32_t *)record;

        if (kind == RECORD_KERNEL)
            add_kernel(record);
        else if (kind == RECORD_COPY || kind == RECORD_SET)
            add_transfer(record);
        else if (kind == RECORD_CONTEXT && !default_stream)
            default_stream = ((const struct context_record *)record)->default_stream;
    }
    if (cupti.count_dropped(context, stream, &dropped) == 0)
        jc_record_lose(dropped);
    free(buffer);
}

static void finish(void)
{
    int (*synchronize)(void) = cuda_driver_function("cuCtxSynchronize");

    if (getpid() != profiled)
        return;
    if (synchronize)
        synchronize();
    cupti.flush(FLUSH_EVEN_UNFINISHED);
    jc_record_send();
}

/* Returns NULL, or what went wrong. */
static const char *start(bool is_late)
{
    const char *path = getenv("JUPYTER_CUDA_CUPTI"), *problem = "an unknown error";
    void *library = dlopen(path ? path : "libcupti.so", RTLD_LAZY);

    if (!library)
        return dlerror();
    cupti.enable = dlsym(library, "cuptiActivityEnable");
    cupti.disable = dlsym(library, "cuptiActivityDisable");
    cupti.register_callbacks = dlsym(library, "cuptiActivityRegisterCallbacks");
    cupti.next_record = dlsym(library, "cuptiActivityGetNextRecord");
    cupti.count_dropped = dlsym(library, "cuptiActivityGetNumDroppedRecords");
    cupti.flush = dlsym(library, "cuptiActivityFlushAll");
    cupti.describe = dlsym(library, "cuptiGetResultString");
    if (!cupti.enable || !cupti.disable || !cupti.register_callbacks || !cupti.next_record ||
        !cupti.count_dropped || !cupti.flush || !cupti.describe)
        return "the library lacks the activity functions";

    int result = cupti.register_callbacks(on_buffer_request, on_buffer_return);
    for (size_t i = 0; result == 0 && i < sizeof kinds / sizeof *kinds; i++)
        result = cupti.enable(kinds[i]);

    /* A live process has its context already, and that record names the default stream. */
    int (*list_present)(int kind) = dlsym(library, "cuptiActivityEnableAndDump");
    if (result == 0 && is_late && list_present)
        list_present(RECORD_CONTEXT);
    if (result == 0)
        return NULL;
    cupti.describe(result, &problem);
    return problem;
}

static void begin(bool is_late)
{
    struct jc_event event;

    profiled = getpid();

    const char *problem = start(is_late);
    is_recording = !problem;
    if (is_recording) {
        jc_record_begin("gpu");
        return;
    }
    jc_event_begin(&event, JC_EVENT_PROFILE_FAILED);
    jc_event_string(&event, "text", problem);
    jc_event_send(&event);
}

/* The driver calls this from cuInit. */
int InitializeInjection(void)
{
    if (profiled)
        return 1;
    begin(false);
    if (is_recording)
        atexit(finish);
    return 1;
}

/* A live process calls these two. */
void jc_profiler_begin_cell(void)
{
    begin(true);
}

void jc_profiler_end_cell(void)
{
    if (!is_recording)
        return;
    finish();
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        cupti.disable(kinds[i]);
    is_recording = false;
}
