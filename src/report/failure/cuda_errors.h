/* Sorts a run's failed CUDA calls into errors and notes, and words them. */
#ifndef REPORT_FAILURE_CUDA_ERRORS_H
#define REPORT_FAILURE_CUDA_ERRORS_H

#include "report/failure/verdict.h"

/* Those that the program never looked at go to `errors`; the others become notes. */
void cuda_errors_report(const struct event_log *log, const struct verdict_rules *rules,
                        struct buf *errors, struct strv *notes);

#endif
