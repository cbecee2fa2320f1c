/* One "bench" event, with the figures that follow from it, and their columns in a table. */
#ifndef REPORT_BENCH_MEASUREMENT_H
#define REPORT_BENCH_MEASUREMENT_H

#include "report/layout/table.h"

/* Borrows from the event. A figure that is not known is 0. */
struct measurement {
    const json_t *event, *gpu;
    const char *name;
    double seconds, spread;
    double flops_a_second, bytes_a_second;
    double share;      /* of the limit that it is nearest to */
    const char *limit; /* "memory", "FP32" or "FP64"; or NULL */
};

struct measurement measurement_of(const json_t *event);
bool measurement_has_clock(const struct measurement *measurement, const char *clock);

/* Whether the difference between the two may be noise. */
bool measurement_ties_with(const struct measurement *one, const struct measurement *other);

void measurement_add_time_columns(struct table *table);
void measurement_add_time(const struct measurement *measurement, struct table *table);
void measurement_add_rate_columns(struct table *table);
void measurement_add_rates(const struct measurement *measurement, struct table *table);

/* "2.5x", of a ratio that is known. */
void measurement_add_ratio(double ratio, struct table *table);

/* For a chart whose longest time is that: what to multiply seconds by, and what to call them. */
struct time_axis {
    double scale;
    const char *label;
};
struct time_axis measurement_axis(double longest);

/* Remarks on how they were timed, and on their limits. */
void measurements_explain(const struct measurement *all, size_t count, struct view *view);

#endif
