/* Two arrays of numbers, and which of their elements differ. */
#ifndef HELPERS_MEASURE_COMPARISON_H
#define HELPERS_MEASURE_COMPARISON_H

#include "helpers/measure/tolerance.h"

struct comparison {
    struct numbers got, expected;
    size_t channels; /* numbers in an element */
    size_t elements;
    struct tolerance tolerance;

    unsigned char *differs; /* for each element; NULL while none does */
    size_t differing, first, last;
};

/* An infinity agrees only with itself, and a NaN with nothing. */
static inline bool comparison_agrees(const struct comparison *comparison, size_t index,
                                     long double got, long double expected)
{
    return got == expected ||
           (isfinite(expected) &&
            fabsl(got - expected) <= tolerance_at(&comparison->tolerance, index, expected));
}

#endif
