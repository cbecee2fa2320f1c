/* The most that a GPU can move and compute, from what its driver says of it. */
#ifndef REPORT_BENCH_LIMITS_H
#define REPORT_BENCH_LIMITS_H

#include "report/layout/view.h"

/* Each is a second's worth, and 0 where it is unknown. */
struct limits {
    double bytes, fp32, fp64;
};

/* `gpu` is a "bench" event's, or NULL. */
struct limits limits_of(const json_t *gpu);

/* Says where they come from. */
void limits_explain(const json_t *gpu, bool with_fp64, struct view *view);

#endif
