/* The times of a program's repeated runs: medians and spreads. */
#ifndef REPORT_PROFILE_TIMING_H
#define REPORT_PROFILE_TIMING_H

#include "report/profile/profile.h"

struct timing_series {
    char *name;
    long long calls; /* in the latest run */
    double *samples; /* nanoseconds for one call, a sample from each run */
    size_t count;
};

/* A zeroed value has no runs. */
struct timing {
    struct timing_series *activities;
    size_t activity_count;
    struct timing_series wall;
};

void timing_add_run(struct timing *timing, const struct profile *profile, double seconds);

/* Needs at least one run. `gpu` is the GPU's name, or NULL for the CPU device. */
void timing_report(struct timing *timing, const char *gpu, struct view *view);
/* The same for runs of shell commands, of which only the wall time is known. */
void timing_report_commands(struct timing *timing, struct view *view);
void timing_release(struct timing *timing);

#endif
