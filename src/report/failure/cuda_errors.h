/* Sorts a run's failed CUDA calls into errors and notes, and words them. */
#ifndef REPORT_FAILURE_CUDA_ERRORS_H
#define REPORT_FAILURE_CUDA_ERRORS_H

#include "base/strv.h"
#include "events/log.h"

/* What is wrong with the machine or the arch, for the errors that fit it. Each may be NULL. */
struct known_causes {
    const char *no_gpu;
    const char *wrong_arch;
    bool is_live; /* then --check cannot simply be added to the cell */
};

/* Those that the program never looked at go to `errors`; the others become notes. */
void cuda_errors_report(const struct event_log *log, const struct known_causes *known,
                        struct buf *errors, struct strv *notes);

#endif
