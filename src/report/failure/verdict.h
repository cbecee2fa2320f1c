/* Decides from how a run ended whether the cell fails, and words everything there is to say. */
#ifndef REPORT_FAILURE_VERDICT_H
#define REPORT_FAILURE_VERDICT_H

#include "base/strv.h"
#include "events/ending.h"
#include "frontend/outcome.h"

struct verdict_rules {
    /* For a ! line: a bad status or a crash is only noted. */
    bool status_is_a_note;
    /* A snippet never leaves the notebook, so needs no note on what would happen outside. */
    bool is_snippet;
    /* What is known to be wrong with the machine or the arch; the cause of errors that fit it. */
    const char *no_gpu_cause;
    const char *wrong_arch_cause;
};

/* The events' stacks must have been resolved. */
void verdict_reach(const struct ending *ending, const struct verdict_rules *rules,
                   struct outcome *outcome, struct strv *notes);

#endif
