/* Reads numbers of any type. */
#include "base/numbers.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

bool numbers_have_known_type(const struct numbers *numbers)
{
    size_t size = numbers->size;

    if (numbers->kind == 'f')
        return size == 2 || size == sizeof(float) || size == sizeof(double) ||
               size == sizeof(long double);
    if (numbers->kind == 'b')
        return size == 2;
    return numbers_are_whole(numbers) && (size == 1 || size == 2 || size == 4 || size == 8);
}

/* IEEE's 16 bits: a sign, five of exponent and ten of fraction. */
static double half_value(uint64_t bits)
{
    unsigned exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                  : exponent     ? (1024.0 + fraction) * (1U << exponent) / (1 << 25)
                                 : (double)fraction / (1 << 24);

    return bits >> 15 ? -size : size;
}

#define READ(type, from) (*(type *)memcpy(&(type){0}, from, sizeof(type)))

static uint64_t bits_at(const char *at, size_t size)
{
    return size == 1   ? READ(uint8_t, at)
           : size == 2 ? READ(uint16_t, at)
           : size == 4 ? READ(uint32_t, at)
                       : READ(uint64_t, at);
}

long double numbers_exactly_at(const struct numbers *numbers, size_t index)
{
    if (!numbers || index >= numbers->count)
        return NAN;

    size_t size = numbers->size;
    const char *at = (const char *)numbers->data + index * size;
    if (numbers->kind == 'f' && size > 2)
        return size == sizeof(float)    ? READ(float, at)
               : size == sizeof(double) ? READ(double, at)
                                        : READ(long double, at);

    uint64_t bits = bits_at(at, size);
    if (numbers->kind == 'f')
        return half_value(bits);
    if (numbers->kind == 'b')
        return READ(float, &(uint32_t){(uint32_t)bits << 16});
    if (numbers->kind != 'i')
        return bits;
    return size == 1   ? (int8_t)bits
           : size == 2 ? (int16_t)bits
           : size == 4 ? (int32_t)bits
                       : (int64_t)bits;
}
