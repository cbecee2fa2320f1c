/* The verdict on a run that may have had a launcher, and so several ranks. */
#ifndef REPORT_FAILURE_JOB_VERDICT_H
#define REPORT_FAILURE_JOB_VERDICT_H

#include "report/failure/verdict.h"

/* As verdict_reach(). Each report names the ranks that have made it, and is given once. */
void job_verdict_reach(const struct ending *ending, const struct verdict_rules *rules,
                       struct outcome *outcome, struct remarks *remarks);

#endif
