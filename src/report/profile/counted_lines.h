/* The CPU device's --hotspots: each kernel's source, with runs, lanes and memory figures. */
#ifndef REPORT_PROFILE_COUNTED_LINES_H
#define REPORT_PROFILE_COUNTED_LINES_H

#include "report/layout/excerpt.h"
#include "report/profile/line_counts.h"

/* `events` are those that were counted. Adds nothing if no line ran. */
void counted_lines_report(const struct line_counts *counts, const json_t *events,
                          const struct excerpt_reader *reader, struct view *view);

#endif
