/* Records the CPU device's launches and copies as a GPU's profiler would. */
#include "cpu/profile/activity.h"

#include "cpu/profile/sampling.h"
#include "cpu/profile/statements.h"
#include "profile/record.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

static pthread_once_t once = PTHREAD_ONCE_INIT;
static bool is_recording;

static void finish(void)
{
    jc_sampling_send();
    jc_statements_send();
    jc_record_send();
}

static void begin(void)
{
    is_recording = getenv("JUPYTER_CUDA_PROFILE") != NULL;
    if (is_recording)
        jc_record_begin("cpu");
}

static void begin_until_exit(void)
{
    begin();
    if (is_recording)
        atexit(finish);
}

static void do_nothing(void) {}

void jc_activity_begin_cell(void)
{
    pthread_once(&once, do_nothing);
    jc_sampling_reset();
    jc_statements_reset();
    begin();
}

void jc_activity_end_cell(void)
{
    if (is_recording)
        finish();
    is_recording = false;
}

static uint64_t now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

uint64_t jc_activity_start(void)
{
    pthread_once(&once, begin_until_exit);
    return is_recording ? now() : 0;
}

void jc_activity_end_launch(const struct jc_launch *launch, uint64_t start)
{
    const struct jc_shape *shape = &launch->shape;

    if (start)
        jc_record_add(&(struct jc_activity){
            .kind = "kernel",
            .name = launch->kernel->symbol,
            .start = start,
            .end = now(),
            .grid = {shape->grid.x, shape->grid.y, shape->grid.z},
            .block = {shape->block.x, shape->block.y, shape->block.z},
            .shared = (unsigned)(launch->kernel->static_shared + shape->dynamic_shared),
        });
}

static bool is_on_device(const void *address)
{
    const struct jc_allocation *allocation = jc_allocation_at(address);

    return allocation && allocation->type != cudaMemoryTypeHost;
}

static uint64_t volume_of(struct cudaExtent extent)
{
    return extent.width * extent.height * extent.depth;
}

void jc_activity_end_work(const struct jc_work *work, uint64_t start)
{
    static const char *const copies[2][2] = {{"copy host to host", "copy host to device"},
                                             {"copy device to host", "copy device to device"}};

    if (!start)
        return;

    struct jc_activity activity = {.start = start, .end = now()};
    if (work->type == cudaGraphNodeTypeMemcpy) {
        activity.kind = "copy";
        activity.name =
            copies[is_on_device(work->copy.from.start)][is_on_device(work->copy.to.start)];
        activity.bytes = volume_of(work->copy.extent);
    } else if (work->type == cudaGraphNodeTypeMemset) {
        activity.kind = "set";
        activity.name = "memset";
        activity.bytes = volume_of(work->fill.extent);
    } else {
        activity.kind = "library";
        activity.name = work->library.call ? work->library.call : "library call";
    }
    jc_record_add(&activity);
}
