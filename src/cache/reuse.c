/* Reads the three variables of docs/performance.md. */
#include "cache/reuse.h"

#include "base/text.h"

#include <stdlib.h>

static const char BUILD[] = "JUPYTER_CUDA_BUILD", CACHE[] = "JUPYTER_CUDA_CACHE_MB",
                  PREPARE[] = "JUPYTER_CUDA_PREPARE_SECONDS";

/* As good as no limit, and still safe to add to a time. */
static const double LARGEST = 1e9;

/* Leaves `*value` as it is unless the variable holds a number. */
static bool read_amount(const char *variable, double *value)
{
    const char *text = getenv(variable);
    char *rest;

    if (!text || !*text)
        return true;

    double amount = strtod(text, &rest);
    if (*rest || !(amount >= 0))
        return false;
    *value = amount < LARGEST ? amount : LARGEST;
    return true;
}

bool reuse_is_off(void)
{
    return text_equal(getenv(BUILD), "plain");
}

double reuse_cache_bytes(void)
{
    double megabytes = 2048;

    read_amount(CACHE, &megabytes);
    return megabytes * (1 << 20);
}

double reuse_prepare_seconds(void)
{
    double seconds = 600;

    read_amount(PREPARE, &seconds);
    return seconds;
}

bool reuse_check_settings(struct error *err)
{
    const char *build = getenv(BUILD);
    double unused;
    const char *bad = !read_amount(CACHE, &unused)     ? CACHE
                      : !read_amount(PREPARE, &unused) ? PREPARE
                                                       : NULL;

    if (bad)
        return error_set(err, "In %s: %.100s is not a number from 0 up.", bad, getenv(bad));
    if (build && *build && !reuse_is_off() && !text_equal(build, "fast"))
        return error_set(err, "In %s: %.100s is neither fast nor plain.", BUILD, build);
    return true;
}
