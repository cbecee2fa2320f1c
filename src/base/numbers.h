/* A borrowed array of numbers, whose type is known only as a program runs. */
#ifndef BASE_NUMBERS_H
#define BASE_NUMBERS_H

#include <stdbool.h>
#include <stddef.h>

struct numbers {
    char kind; /* 'i', 'u', 'f', or 'b' for bfloat16 */
    size_t size, count;
    const void *data; /* need not be aligned */
};

static inline struct numbers numbers_of_doubles(const double *values, size_t count)
{
    return (struct numbers){'f', sizeof *values, count, values};
}

static inline bool numbers_are_whole(const struct numbers *numbers)
{
    return numbers->kind == 'i' || numbers->kind == 'u';
}

bool numbers_have_known_type(const struct numbers *numbers);

/* Exact for every type. NaN for NULL, or past the end. */
long double numbers_exactly_at(const struct numbers *numbers, size_t index);

static inline double numbers_at(const struct numbers *numbers, size_t index)
{
    return (double)numbers_exactly_at(numbers, index);
}

#endif
