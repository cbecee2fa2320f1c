/* Measured times in order of size, and how well they fix their median. */
#ifndef HELPERS_MEASURE_SAMPLES_H
#define HELPERS_MEASURE_SAMPLES_H

#include <stddef.h>

enum { MOST_SAMPLES = 2000 };

/* A zeroed value has none. */
struct samples {
    double sorted[MOST_SAMPLES];
    size_t count;
};

/* Seconds on the host's clock. */
double samples_now(void);

void samples_add(struct samples *samples, double seconds);

/* These need at least one. */
double samples_quantile(const struct samples *samples, double share);
/* Half the width of the median's 95% interval, whatever the distribution. */
double samples_doubt(const struct samples *samples);

#endif
