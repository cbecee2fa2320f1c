/* The defaults are to excuse rounding, and no slip of an index in data such as x[i] = i. */
#include "helpers/measure/tolerance.h"

#include "base/alloc.h"
#include "helpers/measure/samples.h"

#include <stdlib.h>

/* Next to a zero of smooth data all values are small, and their errors are not. */
static const double LEAST_SHARE_OF_MEDIAN = 0.01;

/* Each leaves room for the rounding of a sum of some thousand terms, in another order. */
struct precision precision_of(const struct numbers *numbers)
{
    if (numbers_are_whole(numbers))
        return (struct precision){"integers", 0, 0, 20};
    if (numbers->kind == 'b')
        return (struct precision){"bfloat16", 3e-2, 0x1p8, 4};
    if (numbers->size == 2)
        return (struct precision){"half", 5e-3, 0x1p11, 5};
    return numbers->size == sizeof(float) ? (struct precision){"float", 1e-4, 0x1p24, 8}
                                          : (struct precision){"double", 1e-10, 0x1p53, 16};
}

/* Of those that are not 0, and of an even number the lower, so that one huge value excuses nothing.
 */
static double median_size(const struct numbers *numbers)
{
    struct samples *sizes = xcalloc(1, sizeof *sizes);
    size_t stride = numbers->count / MOST_SAMPLES | 1;

    for (size_t i = 0; i < numbers->count; i += stride)
        if (isnormal(numbers_at(numbers, i)))
            samples_add(sizes, fabs(numbers_at(numbers, i)));

    double size = sizes->count ? sizes->sorted[(sizes->count - 1) / 2] : 0;
    free(sizes);
    return size;
}

/* A sum that cancels is small, while its error is as large as its neighbours'. */
static double typical_size_from(const struct numbers *numbers, size_t first, double median)
{
    double largest = 0;

    for (size_t i = first; i < first + NEIGHBOURHOOD && i < numbers->count && largest < median; i++)
        largest = fmax(largest, fabs((double)number_at(numbers, i)));
    return largest == 0 ? median : fmin(median, fmax(largest, LEAST_SHARE_OF_MEDIAN * median));
}

static bool has_no_fraction(const struct numbers *numbers)
{
    for (size_t i = 0; i < numbers->count; i++) {
        double value = (double)number_at(numbers, i);

        if (isfinite(value) && value != trunc(value))
            return false;
    }
    return true;
}

struct tolerance tolerance_choose(const struct numbers *got, const struct numbers *expected,
                                  double rtol, double atol)
{
    struct precision one = precision_of(got), other = precision_of(expected);
    size_t neighbourhoods = expected->count / NEIGHBOURHOOD + 1;
    struct tolerance made = {one.rtol > other.rtol ? one : other, rtol,
                             .atols = xcalloc(neighbourhoods, sizeof(double)),
                             .is_default = isnan(rtol) && isnan(atol)};
    double median = isnan(atol) ? median_size(expected) : 0;

    if (isnan(rtol))
        made.rtol = made.precision.rtol;
    for (size_t i = 0; i < neighbourhoods; i++)
        made.atols[i] =
            isnan(atol) ? made.rtol * typical_size_from(expected, i * NEIGHBOURHOOD, median) : atol;
    /* Values that are mostly past that bound are whole whatever made them. */
    if (made.is_default && median < made.precision.whole_up_to && has_no_fraction(expected) &&
        has_no_fraction(got))
        made.exact_below = made.precision.whole_up_to;
    return made;
}

void tolerance_release(struct tolerance *tolerance)
{
    free(tolerance->atols);
}
