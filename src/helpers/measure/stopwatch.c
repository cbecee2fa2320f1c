/* The events, the gate before them, and the flush before that. */
#include "helpers/measure/stopwatch.h"

#include "base/alloc.h"
#include "helpers/measure/card.h"
#include "helpers/measure/samples.h"

#include <math.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { SECTOR = 32, FLUSH_THREADS = 256, CACHES_READ = 2, CALIBRATIONS = 15 };

/* To wait for a device that has nothing to do takes well under this. */
static const double IDLE_WAIT_SECONDS = 50e-6;

/* Reading leaves the cache clean. After a memset, the timed work would pay to write it back. */
static const char KERNELS[] = ".version 6.0\n.target sm_50\n.address_size 64\n"
                              ".entry nb_bench_idle() { ret; }\n"
                              ".entry nb_bench_flush(.param .u64 start) {\n"
                              "  .reg .u32 block, thread, word;\n"
                              "  .reg .u64 base, address;\n"
                              "  ld.param.u64 base, [start];\n"
                              "  mov.u32 block, %ctaid.x;\n"
                              "  mov.u32 thread, %tid.x;\n"
                              "  mad.lo.u32 thread, block, 256, thread;\n"
                              "  mad.wide.u32 address, thread, 32, base;\n"
                              "  ld.volatile.global.u32 word, [address];\n"
                              "  ret;\n"
                              "}\n";

struct stopwatch {
    const struct driver *driver;
    void *stream, *start, *stop;
    void *module, *idle_kernel, *flush_kernel;
    uintptr_t flushed;
    unsigned flush_blocks;
    double overhead;

    double deadline;
    atomic_bool is_open, gave_way;
};

static void hold_stream(void *context)
{
    struct stopwatch *stopwatch = context;

    while (!stopwatch->is_open && samples_now() < stopwatch->deadline)
        sched_yield();
    stopwatch->gave_way = !stopwatch->is_open;
}

static bool launch(struct stopwatch *stopwatch, void *kernel, unsigned blocks, unsigned threads)
{
    return stopwatch->driver->cuLaunchKernel(kernel, blocks, 1, 1, threads, 1, 1, 0,
                                             stopwatch->stream, (void *[]){&stopwatch->flushed},
                                             NULL) == 0;
}

bool stopwatch_flushes(const struct stopwatch *stopwatch)
{
    return stopwatch->flushed;
}

bool stopwatch_flush(struct stopwatch *stopwatch)
{
    return !stopwatch->flushed ||
           launch(stopwatch, stopwatch->flush_kernel, stopwatch->flush_blocks, FLUSH_THREADS);
}

bool stopwatch_start(struct stopwatch *stopwatch, double patience)
{
    const struct driver *driver = stopwatch->driver;

    stopwatch->deadline = samples_now() + patience;
    stopwatch->is_open = stopwatch->gave_way = false;
    return stopwatch_flush(stopwatch) &&
           (patience == 0 ||
            driver->cuLaunchHostFunc(stopwatch->stream, hold_stream, stopwatch) == 0) &&
           driver->cuEventRecord(stopwatch->start, stopwatch->stream) == 0;
}

bool stopwatch_stop(struct stopwatch *stopwatch, struct lap *lap)
{
    const struct driver *driver = stopwatch->driver;
    bool is_recorded = driver->cuEventRecord(stopwatch->stop, stopwatch->stream) == 0;
    float milliseconds = 0;

    stopwatch->is_open = true;
    if (!is_recorded || driver->cuEventSynchronize(stopwatch->stop) != 0 ||
        driver->cuEventElapsedTime(&milliseconds, stopwatch->start, stopwatch->stop) != 0)
        return false;

    double seconds = milliseconds / 1e3 - stopwatch->overhead, stopped = samples_now();
    bool ok = driver->cuCtxSynchronize() == 0;
    bool worked_on = samples_now() - stopped > IDLE_WAIT_SECONDS + seconds / 10;

    *lap = (struct lap){fmax(seconds, 0), seconds < 0 || worked_on, stopwatch->gave_way};
    return ok;
}

static bool time_launches(struct stopwatch *stopwatch, int launches, double *median)
{
    const double patience = 0.05;
    struct samples samples = {0};
    struct lap lap;

    while (samples.count < CALIBRATIONS) {
        if (!stopwatch_start(stopwatch, patience) ||
            (launches && !launch(stopwatch, stopwatch->idle_kernel, 1, 1)) ||
            !stopwatch_stop(stopwatch, &lap))
            return false;
        samples_add(&samples, lap.seconds);
    }
    *median = samples_quantile(&samples, 0.5);
    return true;
}

/*
 * The events add more than the time between two with nothing in between, and less than the time
 * around an empty kernel. The middle of those is what brings them to CUPTI's figures.
 */
static bool calibrate(struct stopwatch *stopwatch)
{
    double nothing, empty_kernel;

    if (!time_launches(stopwatch, 0, &nothing) || !time_launches(stopwatch, 1, &empty_kernel))
        return false;
    stopwatch->overhead = (nothing + empty_kernel) / 2;
    return true;
}

static void prepare_flush(struct stopwatch *stopwatch)
{
    const size_t block_bytes = (size_t)SECTOR * FLUSH_THREADS;
    size_t blocks = CACHES_READ * card_cache_bytes(stopwatch->driver) / block_bytes + 1;

    stopwatch->flush_blocks = (unsigned)blocks;
    if (stopwatch->driver->cuMemAlloc_v2(&stopwatch->flushed, blocks * block_bytes) != 0)
        stopwatch->flushed = 0;
}

struct stopwatch *stopwatch_new(const struct driver *driver, void *stream, bool flushes)
{
    struct stopwatch *made = xcalloc(1, sizeof *made);

    made->driver = driver;
    made->stream = stream;
    if (flushes)
        prepare_flush(made);
    if (driver->cuEventCreate(&made->start, 0) == 0 && driver->cuEventCreate(&made->stop, 0) == 0 &&
        driver->cuModuleLoadData(&made->module, KERNELS) == 0 &&
        driver->cuModuleGetFunction(&made->idle_kernel, made->module, "nb_bench_idle") == 0 &&
        driver->cuModuleGetFunction(&made->flush_kernel, made->module, "nb_bench_flush") == 0 &&
        launch(made, made->idle_kernel, 1, 1) && calibrate(made))
        return made;
    stopwatch_free(made);
    return NULL;
}

void stopwatch_free(struct stopwatch *stopwatch)
{
    const struct driver *driver = stopwatch->driver;

    stopwatch->is_open = true;
    /* After a fault nobody can tell whether the gate will yet be called, so it stays. */
    if (driver->cuCtxSynchronize() != 0)
        return;
    if (stopwatch->flushed)
        driver->cuMemFree_v2(stopwatch->flushed);
    if (stopwatch->module)
        driver->cuModuleUnload(stopwatch->module);
    if (stopwatch->start)
        driver->cuEventDestroy_v2(stopwatch->start);
    if (stopwatch->stop)
        driver->cuEventDestroy_v2(stopwatch->stop);
    free(stopwatch);
}
