/* Where a GPU's warps were when they were sampled, line by line, and what they waited for. */
#ifndef REPORT_PROFILE_STALLS_H
#define REPORT_PROFILE_STALLS_H

#include "report/layout/excerpt.h"

long long stalls_count(const json_t *events);

/*
 * `events` have the demangled "name" of their "kernel". `listings` is an object from the name of
 * each cubin to its functions, as listing_read_sass() gives them.
 */
void stalls_report(const json_t *events, const json_t *listings, const char *gpu,
                   const struct excerpt_reader *reader, struct view *view);

#endif
