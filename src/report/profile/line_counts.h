/* How often each kernel ran each of the user's lines, from the events of counted statements. */
#ifndef REPORT_PROFILE_LINE_COUNTS_H
#define REPORT_PROFILE_LINE_COUNTS_H

#include "events/place.h"

struct line_count {
    json_t *frame;
    long long runs; /* of its statement that ran most */
    double lanes;   /* the mean for its statement that had the fewest; 0 if none was sampled */
};

struct kernel_counts {
    const char *name;
    double runs; /* of all its lines */
    struct line_count *lines;
    size_t line_count;
};

/* Borrows from the events. */
struct line_counts {
    struct kernel_counts *kernels; /* the one with the most runs first */
    size_t kernel_count;
    bool is_partial;   /* there were too many statements to count */
    bool is_unchecked; /* and so no memory access was seen */
};

struct line_counts line_counts_read(const json_t *events, place_annotator *annotate, void *context);
void line_counts_release(struct line_counts *counts);

/* NULL if no statement that starts on that line ran. */
struct line_count *line_counts_find(const struct kernel_counts *kernel, const json_t *frame);

#endif
