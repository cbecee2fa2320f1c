/* How far each number may be from the expected one. */
#ifndef HELPERS_MEASURE_TOLERANCE_H
#define HELPERS_MEASURE_TOLERANCE_H

#include "base/numbers.h"

#include <math.h>

enum { NEIGHBOURHOOD = 256 };

struct precision {
    const char *name;
    double rtol;
    double whole_up_to; /* it holds every whole number up to this exactly */
    int digits;
};

struct tolerance {
    struct precision precision; /* the coarser of the two arrays' */
    double rtol;
    double *atols; /* one for each neighbourhood */
    double exact_below;
    bool is_default;
};

struct precision precision_of(const struct numbers *numbers);

/* A NaN stands for the default. */
struct tolerance tolerance_choose(const struct numbers *got, const struct numbers *expected,
                                  double rtol, double atol);
void tolerance_release(struct tolerance *tolerance);

static inline long double tolerance_at(const struct tolerance *tolerance, size_t index,
                                       long double expected)
{
    return fabsl(expected) < tolerance->exact_below
               ? 0
               : tolerance->atols[index / NEIGHBOURHOOD] + tolerance->rtol * fabsl(expected);
}

/* numbers_exactly_at(), made quick for the usual type. */
static inline long double number_at(const struct numbers *numbers, size_t index)
{
    return numbers->kind == 'f' && numbers->size == sizeof(float)
               ? ((const float *)numbers->data)[index]
               : numbers_exactly_at(numbers, index);
}

#endif
