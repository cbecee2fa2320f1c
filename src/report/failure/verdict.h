/* Decides from how a run ended whether the cell fails, and words everything there is to say. */
#ifndef REPORT_FAILURE_VERDICT_H
#define REPORT_FAILURE_VERDICT_H

#include "base/strv.h"
#include "events/ending.h"
#include "frontend/outcome.h"
#include "report/failure/cuda_errors.h"

struct verdict_rules {
    /* For a ! line: a bad status is only a note, and a crash a warning. */
    bool status_is_a_note;
    bool warnings_fail; /* as under --check */
    /* A snippet never leaves the notebook, so needs no note on what would happen outside. */
    bool is_snippet;
    struct known_causes causes;
};

/* What there is to say that does not fail the cell. A zeroed value is empty. */
struct remarks {
    struct strv notes;    /* the program is fine */
    struct strv warnings; /* it probably has a bug */
};

/* The events' stacks must have been resolved. */
void verdict_reach(const struct ending *ending, const struct verdict_rules *rules,
                   struct outcome *outcome, struct remarks *remarks);
void remarks_release(struct remarks *remarks);

#endif
