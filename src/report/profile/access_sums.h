/* The sampled memory accesses, summed by kernel, line, array and action. */
#ifndef REPORT_PROFILE_ACCESS_SUMS_H
#define REPORT_PROFILE_ACCESS_SUMS_H

#include "base/json.h"

struct access_sum {
    const json_t *place;
    const char *kernel, *space, *action;
    const char *array; /* empty if its name is not known */
    size_t kernel_order;
    double requests, cost, least;
};

/* In the order of kernels and lines. Borrows from the events. */
struct access_sums {
    struct access_sum *items;
    size_t count;
};

/* The caller frees the items. */
struct access_sums access_sums_read(const json_t *events);

bool access_sum_is_shared(const struct access_sum *sum);
bool access_sum_is_wasteful(const struct access_sum *sum);

#endif
