/* Numbers as people read them. */
#include "report/layout/quantity.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>

static struct quantity scaled(double value, double base, const char *const *units)
{
    struct quantity result;

    /* From 999.5, three digits would need an exponent. */
    for (; value >= 999.5 && units[1]; units++)
        value /= base;
    snprintf(result.text, sizeof result.text, value < 999.5 ? "%.3g %s" : "%.0f %s", value, *units);
    return result;
}

struct quantity quantity_time(double nanoseconds)
{
    return scaled(nanoseconds, 1000, (const char *const[]){"ns", "µs", "ms", "s", NULL});
}

struct quantity quantity_bytes(double bytes)
{
    return scaled(bytes, 1024, (const char *const[]){"B", "KiB", "MiB", "GiB", "TiB", NULL});
}

struct quantity quantity_count(long long count)
{
    struct quantity result = {""};
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%lld", count), used = 0;

    for (int i = 0; i < length; i++) {
        if (i > (count < 0) && (length - i) % 3 == 0)
            result.text[used++] = ',';
        result.text[used++] = digits[i];
    }
    return result;
}

struct quantity quantity_number(double value)
{
    struct quantity result = {"nan"};
    bool in_full = fabs(value) < 1e15 && (value == floor(value) || (fabs(value) >= 1000));

    if (!isnan(value))
        snprintf(result.text, sizeof result.text, in_full ? "%.0f" : "%.4g", value + 0.0);
    return result;
}

double quantity_step(double range, int steps)
{
    double least = range / steps, power = pow(10, floor(log10(least)));

    if (least <= power)
        return power;
    return power * (least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}
