/* A linear or logarithmic axis that is fitted around values. */
#ifndef REPORT_LAYOUT_AXIS_H
#define REPORT_LAYOUT_AXIS_H

#include "report/layout/quantity.h"

#include <stdbool.h>

/* Set `is_log` in a zeroed value, include the values, and then fit it. */
struct axis {
    bool is_log;
    bool has_values;
    double low, high, step; /* on a logarithmic axis, exponents */
};

/* False for NaN, infinities, and on a logarithmic axis for 0 and below. */
bool axis_can_show(const struct axis *axis, double value);
void axis_include(struct axis *axis, double value);
/* Chooses the ticks, and with `widen` moves the ends out to the nearest ones. */
void axis_fit(struct axis *axis, bool widen);

/* From 0 at the low end to 1 at the high end; a little beyond, for a value that is far outside. */
double axis_position(const struct axis *axis, double value);
/* Stores the position and label of tick number `index`. False if there are no more. */
bool axis_tick(const struct axis *axis, int index, double *position, struct quantity *label);

#endif
