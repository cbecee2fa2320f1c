/* Words the findings of checks, whichever device or tool made them. */
#ifndef REPORT_FAILURE_CHECK_H
#define REPORT_FAILURE_CHECK_H

#include "base/buf.h"
#include "base/json.h"
#include "base/strv.h"

/* Appends one paragraph for each kind and line in `events`, the first line of each a summary. */
/* Those that only warn go to `warnings`, one text each, unless that is NULL. */
void check_report(const json_t *events, struct buf *out, struct strv *warnings);

#endif
