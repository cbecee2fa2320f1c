/* Decides which clock suits a piece of work, when it is warm, and when its median is known. */
#include "helpers/measure/card.h"
#include "helpers/measure/exported.h"
#include "helpers/measure/samples.h"
#include "helpers/measure/stopwatch.h"
#include "report/layout/quantity.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { FEWEST_SAMPLES = 3, FEWEST_TO_JUDGE = 10, ENOUGH_TO_JUDGE = 30, UNSTEADY = 4 };

static const double WARM_SECONDS = 0.02, JUDGE_SECONDS = 0.05, BUDGET_SECONDS = 1;
static const double LONG_WORK_SECONDS = 0.25, LONG_BUDGET_SECONDS = 5, LEAST_PATIENCE = 0.01;
/* How well the median is to be known: as a share of it, or to a tick of the events' clock. */
static const double DEVICE_DOUBT = 0.005, HOST_DOUBT = 0.02, TICK_SECONDS = 32e-9;

enum phase { NOT_BEGUN, FIRST_RUN, SECOND_RUN, WARMING, SAMPLING, DONE, RAN_ONCE, FAILED };
enum clock { ON_HOST, ON_DEVICE, ON_DEVICE_UNGATED };

struct jc_timer {
    void *stream;
    bool has_no_stream, flushes, is_fp64;
    double flops, bytes;

    struct driver driver;
    struct stopwatch *stopwatch; /* NULL where no GPU is in use */
    enum phase phase;
    enum clock clock;
    double phase_began, run_began;
    double host_seconds; /* of the latest run that the host timed */
    int misfits;         /* runs in a row that the clock did not suit */
    struct samples samples;
};

struct jc_timer *jc_timer_begin(void *stream, int flushes, double flops, double bytes, int is_fp64)
{
    struct jc_timer *timer = xcalloc(1, sizeof *timer);

    timer->has_no_stream = (intptr_t)stream == JC_UNKNOWN_STREAM;
    timer->stream = timer->has_no_stream ? NULL : stream;
    timer->flushes = flushes;
    timer->is_fp64 = is_fp64;
    timer->flops = flops;
    timer->bytes = bytes;
    return timer;
}

static void enter(struct jc_timer *timer, enum phase phase)
{
    timer->phase = phase;
    timer->phase_began = samples_now();
    timer->samples.count = 0;
    timer->misfits = 0;
}

static bool settle(const struct jc_timer *timer)
{
    return !timer->stopwatch || timer->driver.cuCtxSynchronize() == 0;
}

static bool start_run(struct jc_timer *timer)
{
    double patience = timer->clock == ON_DEVICE ? LEAST_PATIENCE + 1.5 * timer->host_seconds : 0;
    bool ok = timer->clock != ON_HOST
                  ? stopwatch_start(timer->stopwatch, patience)
                  : (!timer->stopwatch || stopwatch_flush(timer->stopwatch)) && settle(timer);

    timer->run_began = samples_now();
    return ok;
}

static bool stop_run(struct jc_timer *timer, struct lap *lap)
{
    if (timer->clock != ON_HOST)
        return stopwatch_stop(timer->stopwatch, lap);

    bool ok = settle(timer);
    timer->host_seconds = samples_now() - timer->run_began;
    *lap = (struct lap){.seconds = timer->host_seconds};
    return ok;
}

static double wanted_doubt(const struct jc_timer *timer)
{
    return fmax(TICK_SECONDS, (timer->clock == ON_DEVICE ? DEVICE_DOUBT : HOST_DOUBT) *
                                  samples_quantile(&timer->samples, 0.5));
}

static bool has_enough(const struct jc_timer *timer)
{
    double spent = samples_now() - timer->phase_began;
    size_t count = timer->samples.count;

    if (count == MOST_SAMPLES ||
        spent > (count < FEWEST_SAMPLES ? LONG_BUDGET_SECONDS : BUDGET_SECONDS))
        return true;
    return count >= (spent < JUDGE_SECONDS ? ENOUGH_TO_JUDGE : FEWEST_TO_JUDGE) &&
           samples_doubt(&timer->samples) <= wanted_doubt(timer);
}

/* One such run may be the system's doing, and is only left out. Returns whether this one counts. */
static bool clock_suits(struct jc_timer *timer, const struct lap *lap)
{
    if (timer->clock != ON_DEVICE || (!lap->gate_gave_way && !lap->missed_work)) {
        timer->misfits = 0;
        return true;
    }
    if (++timer->misfits > (timer->host_seconds > LONG_WORK_SECONDS ? 0 : 2)) {
        timer->clock = lap->gate_gave_way ? ON_DEVICE_UNGATED : ON_HOST;
        enter(timer, WARMING);
    }
    return false;
}

static void begin_warming(struct jc_timer *timer)
{
    timer->clock = timer->stopwatch && !timer->has_no_stream ? ON_DEVICE : ON_HOST;
    enter(timer, timer->host_seconds > WARM_SECONDS ? SAMPLING : WARMING);
}

/* The first run loads code and starts libraries, so only the second tells how long the work is. */
static void end_first_run(struct jc_timer *timer)
{
    const char *once = getenv(JC_BENCH_ONCE_VARIABLE);

    if (once && *once) {
        enter(timer, RAN_ONCE);
        return;
    }
    if (driver_join(&timer->driver)) {
        timer->stopwatch = stopwatch_new(&timer->driver, timer->stream, timer->flushes);
        if (timer->driver.cuCtxSynchronize() != 0) {
            enter(timer, FAILED);
            return;
        }
    }
    if (timer->host_seconds > LONG_BUDGET_SECONDS)
        begin_warming(timer);
    else
        enter(timer, SECOND_RUN);
}

static void take(struct jc_timer *timer, const struct lap *lap)
{
    if (timer->phase == FIRST_RUN) {
        end_first_run(timer);
    } else if (timer->phase == SECOND_RUN) {
        begin_warming(timer);
    } else if (!clock_suits(timer, lap)) {
        return;
    } else if (timer->phase == SAMPLING || lap->seconds > LONG_WORK_SECONDS) {
        timer->phase = SAMPLING;
        samples_add(&timer->samples, lap->seconds);
        if (has_enough(timer))
            timer->phase = DONE;
    } else if (samples_now() - timer->phase_began > WARM_SECONDS) {
        enter(timer, SAMPLING);
    }
}

int jc_timer_next(struct jc_timer *timer)
{
    struct lap lap;

    if (timer->phase == NOT_BEGUN)
        enter(timer, FIRST_RUN);
    else if (stop_run(timer, &lap))
        take(timer, &lap);
    else
        enter(timer, FAILED);
    if (timer->phase < DONE && !start_run(timer))
        enter(timer, FAILED);
    if (timer->phase >= DONE)
        return JC_TIMER_DONE;
    return timer->clock == ON_HOST ? JC_TIMER_WORK_AND_WAIT : JC_TIMER_WORK;
}

/* Whole numbers only, since the program may have chosen a locale with a decimal comma. */
static void add_number(struct buf *json, const char *key, double value)
{
    buf_addf(json, ",\"%s\":%.0f", key, value > 0 ? fmin(value, 9e18) : 0);
}

static void add_flag(struct buf *json, const char *key, bool value)
{
    buf_addf(json, ",\"%s\":%s", key, value ? "true" : "false");
}

static void describe(const struct jc_timer *timer, struct buf *json)
{
    static const char *const clocks[] = {
        [ON_HOST] = "host", [ON_DEVICE] = "device", [ON_DEVICE_UNGATED] = "ungated"};
    const struct samples *samples = &timer->samples;

    buf_addf(json, "\"clock\":\"%s\"", clocks[timer->clock]);
    add_number(json, "median", 1e12 * samples_quantile(samples, 0.5));
    add_number(json, "spread",
               1e12 * (samples_quantile(samples, 0.75) - samples_quantile(samples, 0.25)));
    add_number(json, "samples", (double)samples->count);
    add_number(json, "flops", timer->flops);
    add_number(json, "bytes", timer->bytes);
    add_flag(json, "miscounted", timer->flops < 0 || timer->bytes < 0);
    add_flag(json, "fp64", timer->is_fp64);
    add_flag(json, "unsteady", samples_doubt(samples) > UNSTEADY * wanted_doubt(timer));
    if (!timer->stopwatch)
        return;
    add_flag(json, "flushed", stopwatch_flushes(timer->stopwatch));
    buf_adds(json, ",\"gpu\":");
    card_describe(&timer->driver, json);
}

double jc_timer_end(struct jc_timer *timer, char *members, char *words)
{
    double seconds = timer->phase == RAN_ONCE ? timer->host_seconds : NAN;
    struct buf json = BUF_INIT;

    if (timer->phase == DONE) {
        seconds = samples_quantile(&timer->samples, 0.5);
        describe(timer, &json);
        snprintf(words, JC_MEASURE_TEXT_SIZE, "%s, the median of %zu samples",
                 quantity_time(1e9 * seconds).text, timer->samples.count);
    } else {
        buf_addf(&json, "\"untimed\":\"%s\"", timer->phase == RAN_ONCE ? "once" : "failed");
        snprintf(words, JC_MEASURE_TEXT_SIZE, "not timed");
    }
    snprintf(members, JC_MEASURE_TEXT_SIZE, "%s", json.data);
    buf_release(&json);
    if (timer->stopwatch)
        stopwatch_free(timer->stopwatch);
    free(timer);
    return seconds;
}
