/* Words the findings of checks, whichever device or tool made them. */
#ifndef REPORT_FAILURE_CHECK_H
#define REPORT_FAILURE_CHECK_H

#include "base/buf.h"
#include "base/json.h"

/* Appends one paragraph for each kind and line in `events`, the first line of each a summary. */
void check_report(const json_t *events, struct buf *out);

#endif
