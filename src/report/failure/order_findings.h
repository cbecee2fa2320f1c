/* Words the findings about the order of accesses, and about waits. */
#ifndef REPORT_FAILURE_ORDER_FINDINGS_H
#define REPORT_FAILURE_ORDER_FINDINGS_H

#include "report/failure/finding.h"

extern const struct wording order_findings[];

#endif
