/* Distributions of quasirandom words. Each inverts its distribution function, so that one word
 * gives one number and the even spread is kept. */
#include "cpu/include/jc/random.h"

#include <float.h>
#include <stdbool.h>

enum { LEAST_NORMAL_POISSON = 1000 };

/* For a probability up to about a half: Hastings's approximation, then Halley's method. Several
 * times quicker than normcdfinv(). */
static double lower_quantile(double probability)
{
    if (probability == 0.5)
        return -0.0;

    double t = sqrt(-2 * log(probability));
    double x = (2.515517 + t * (0.802853 + t * 0.010328)) /
                   (1 + t * (1.432788 + t * (0.189269 + t * 0.001308))) -
               t;
    for (int step = 0; step < 2; step++) {
        double change = (erfc(-x * M_SQRT1_2) / 2 - probability) * sqrt(2 * M_PI) * exp(x * x / 2);
        x -= change / (1 + x * change / 2);
    }
    return x;
}

/* The upper half mirrors the lower, where probabilities have more digits. */
static double normal(unsigned long long word, int bits, bool is_float)
{
    unsigned long long count = 1ULL << bits;
    bool is_upper = word > count / 2;
    unsigned long long lower = is_upper ? count - 1 - word : word;
    double x = lower_quantile(is_float ? jc_unit_float((unsigned)lower)
                                       : ((double)lower + 0.5) / (double)count);

    return is_upper ? -x : x;
}

float jc_quasi_normal_float(unsigned long long word, int bits)
{
    return (float)normal(word >> (bits - 32), 32, true);
}

double jc_quasi_normal_double(unsigned long long word, int bits)
{
    return bits == 32 ? normal(word, 32, false)
                      : normal(word >> (64 - DBL_MANT_DIG), DBL_MANT_DIG, false);
}

unsigned jc_quasi_poisson(unsigned long long word, int bits, double mean)
{
    if (mean >= LEAST_NORMAL_POISSON)
        return (unsigned)(sqrt(mean) * jc_quasi_normal_double(word, bits) + mean + 0.5);

    double probability = jc_quasi_double(word, bits) - jc_quasi_double(0, bits) / 2;
    /* Half of the factor exp(-mean) is moved to the other side, since the whole may underflow. */
    double term = exp(-mean / 2), wanted = probability / term;
    double sum = term;
    unsigned count = 0;
    while (sum < wanted && term > sum * DBL_EPSILON) {
        term *= mean / ++count;
        sum += term;
    }
    return count;
}
