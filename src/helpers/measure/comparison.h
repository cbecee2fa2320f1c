/* Two arrays of numbers, and which of their elements differ. */
#ifndef HELPERS_MEASURE_COMPARISON_H
#define HELPERS_MEASURE_COMPARISON_H

#include "base/numbers.h"

#include <math.h>

struct comparison {
    struct numbers got, expected;
    size_t channels; /* numbers in an element */
    size_t elements;
    double rtol, atol;

    unsigned char *differs; /* for each element; NULL while none does */
    size_t differing, first, last;
};

static inline long double comparison_value(const struct numbers *numbers, size_t index)
{
    return numbers->kind == 'f' && numbers->size == sizeof(float)
               ? ((const float *)numbers->data)[index]
               : numbers_exactly_at(numbers, index);
}

/* An infinity agrees only with itself, and a NaN with nothing. */
static inline bool comparison_agrees(const struct comparison *comparison, long double got,
                                     long double expected)
{
    return got == expected ||
           (isfinite(expected) &&
            fabsl(got - expected) <= comparison->atol + comparison->rtol * fabsl(expected));
}

#endif
