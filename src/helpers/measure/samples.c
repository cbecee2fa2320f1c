/* Order statistics. */
#include "helpers/measure/samples.h"

#include <math.h>
#include <time.h>

double samples_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void samples_add(struct samples *samples, double seconds)
{
    size_t place = samples->count;

    if (place == MOST_SAMPLES)
        return;
    for (; place > 0 && samples->sorted[place - 1] > seconds; place--)
        samples->sorted[place] = samples->sorted[place - 1];
    samples->sorted[place] = seconds;
    samples->count++;
}

double samples_quantile(const struct samples *samples, double share)
{
    double place = fmin(fmax(share, 0), 1) * (double)(samples->count - 1);
    double below = samples->sorted[(size_t)floor(place)];

    return below + (place - floor(place)) * (samples->sorted[(size_t)ceil(place)] - below);
}

/* How many samples lie below the true median is binomial, with a deviation of half a root. */
double samples_doubt(const struct samples *samples)
{
    double reach = 0.98 / sqrt((double)samples->count);

    return (samples_quantile(samples, 0.5 + reach) - samples_quantile(samples, 0.5 - reach)) / 2;
}
