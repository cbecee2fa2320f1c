/* Ranges and ticks. */
#include "report/layout/axis.h"

#include <math.h>
#include <stdio.h>

enum { STEPS = 7 };

/* Beyond these, differences and steps would overflow or vanish. */
static const double LARGEST = 1e300, NARROWEST = 1e-12, SMALLEST = 1e-290;

bool axis_can_show(const struct axis *axis, double value)
{
    return fabs(value) <= LARGEST && (!axis->is_log || value > 0);
}

static double coordinate_of(const struct axis *axis, double value)
{
    return axis->is_log ? log10(value) : value;
}

void axis_include(struct axis *axis, double value)
{
    if (!axis_can_show(axis, value))
        return;

    double coordinate = coordinate_of(axis, value);
    axis->low = axis->has_values ? fmin(axis->low, coordinate) : coordinate;
    axis->high = axis->has_values ? fmax(axis->high, coordinate) : coordinate;
    axis->has_values = true;
}

void axis_fit(struct axis *axis, bool widen)
{
    double size = fmax(fabs(axis->low), fabs(axis->high));

    if (axis->high - axis->low <= fmax(size * NARROWEST, SMALLEST)) {
        double margin = size > SMALLEST && !axis->is_log ? size / 10 : 1;

        axis->low -= margin;
        axis->high += margin;
    }
    axis->step = quantity_step(axis->high - axis->low, STEPS);
    if (axis->is_log)
        axis->step = fmax(1, axis->step);
    if (widen) {
        axis->low = floor(axis->low / axis->step) * axis->step;
        axis->high = ceil(axis->high / axis->step) * axis->step;
    }
}

double axis_position(const struct axis *axis, double value)
{
    double position = (coordinate_of(axis, value) - axis->low) / (axis->high - axis->low);

    return fmax(-1000, fmin(1000, position));
}

bool axis_tick(const struct axis *axis, int index, double *position, struct quantity *label)
{
    const double slack = 1e-6;
    double coordinate = (ceil(axis->low / axis->step - slack) + index) * axis->step + 0.0;
    double value = axis->is_log ? pow(10, coordinate) : coordinate;
    double size = fmax(fabs(axis->low), fabs(axis->high));
    /* Enough digits to tell neighbouring ticks apart. */
    int digits = axis->is_log ? 6 : (int)fmax(6, ceil(log10(size / axis->step)) + 1);

    *position = (coordinate - axis->low) / (axis->high - axis->low);
    snprintf(label->text, sizeof label->text, "%.*g", digits < 17 ? digits : 17, value);
    return *position <= 1 + slack;
}
