/* What a run's calls of nb_check have found, line by line. */
#ifndef REPORT_FAILURE_COMPARISONS_H
#define REPORT_FAILURE_COMPARISONS_H

#include "events/log.h"

/* Each appends nothing if there was none. */
void comparisons_report_mismatches(const struct event_log *log, struct buf *out);
void comparisons_report_matches(const struct event_log *log, struct buf *out);

#endif
