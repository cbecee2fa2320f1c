/* Stands in for the header of this name in NVIDIA's samples: timers, options and comparisons. */
#if __has_include_next(<helper_functions.h>)
#include_next <helper_functions.h>
#elif !defined(COMMON_HELPER_FUNCTIONS_H_)
#define COMMON_HELPER_FUNCTIONS_H_

#include <helper_string.h>
#include <helper_timer.h>

/* Programs lean on the real header having included all of these. */
#include <algorithm>
#include <assert.h>
#include <iostream>
#include <math.h>
#include <stdint.h>
#include <vector>

#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#endif
#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

/* Whether no values, or less than the share `threshold` of them, differ by more than `epsilon`. */
template <class Value, class Epsilon>
bool compareData(const Value *expected, const Value *got, unsigned count, Epsilon epsilon,
                 float threshold)
{
    unsigned wrong = 0;

    for (unsigned i = 0; i < count; i++)
        wrong += !(fabsf((float)expected[i] - (float)got[i]) <= epsilon);
    return wrong == 0 || wrong < count * threshold;
}

/* Whether the length of the difference, relative to that of `expected`, is below `epsilon`. */
inline bool sdkCompareL2fe(const float *expected, const float *got, unsigned count, float epsilon)
{
    double difference = 0, length = 0;

    for (unsigned i = 0; i < count; i++) {
        difference += ((double)expected[i] - got[i]) * ((double)expected[i] - got[i]);
        length += (double)expected[i] * expected[i];
    }
    return sqrt(difference) < epsilon * sqrt(length);
}

#endif
