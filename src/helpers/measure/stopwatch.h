/*
 * Times work in one stream with a pair of events. A gate holds the stream until all of the work is
 * in it, so that the time that the host takes to launch it does not count.
 */
#ifndef HELPERS_MEASURE_STOPWATCH_H
#define HELPERS_MEASURE_STOPWATCH_H

#include "helpers/measure/driver.h"

struct stopwatch;

struct lap {
    double seconds;
    bool missed_work;   /* nothing went into the stream, or the device worked on after it */
    bool gate_gave_way; /* the work waited for the device, or took too long to launch */
};

/* NULL if the GPU refuses. It borrows the driver. */
struct stopwatch *stopwatch_new(const struct driver *driver, void *stream, bool flushes);
void stopwatch_free(struct stopwatch *stopwatch);

/* False if it was not asked to, or if there was no memory for it. */
bool stopwatch_flushes(const struct stopwatch *stopwatch);

/* These are false once the GPU has failed. The gate holds for `patience` seconds, which may be 0.
 */
bool stopwatch_flush(struct stopwatch *stopwatch);
bool stopwatch_start(struct stopwatch *stopwatch, double patience);
bool stopwatch_stop(struct stopwatch *stopwatch, struct lap *lap);

#endif
