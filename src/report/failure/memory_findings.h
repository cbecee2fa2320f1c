/* Words the findings about which memory was used. */
#ifndef REPORT_FAILURE_MEMORY_FINDINGS_H
#define REPORT_FAILURE_MEMORY_FINDINGS_H

#include "report/failure/finding.h"

extern const struct wording memory_findings[];

#endif
