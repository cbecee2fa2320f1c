/* How a cell ended. A zeroed outcome is a success. */
#ifndef FRONTEND_OUTCOME_H
#define FRONTEND_OUTCOME_H

#include "base/json.h"

#include <stdbool.h>

enum failure {
    FAILURE_NONE,
    FAILURE_INTERRUPT,
    FAILURE_TIMEOUT,
    FAILURE_OUTPUT,
    FAILURE_CHECK,
    FAILURE_CRASH,
    FAILURE_CUDA,
    FAILURE_EXIT_STATUS,
    FAILURE_COMPILE,
    FAILURE_USAGE,
    FAILURE_PYTHON,
};

struct outcome {
    enum failure failure; /* the first that was added */
    struct buf text;      /* all of them, as whole lines */
    struct buf summary;   /* one line, where the first of `text` will not do */
    int exit_status;      /* the program's own, for a terminal to pass on; else 0 */
    json_t *raised;       /* Python's "ename" and "evalue", where `text` is its traceback */
    json_t *answer;       /* to a request of the Python package; or NULL */
};

/* Adds a failure. Returns false, so that a step can end with `return outcome_fail(...)`. */
bool outcome_fail(struct outcome *outcome, enum failure failure, const char *format, ...)
    PRINTF_LIKE(3);

/* "CompileError" and so on. */
const char *outcome_name(const struct outcome *outcome);
/* The caller frees it. */
char *outcome_summary(const struct outcome *outcome);
/* Appends the name and the text, as a user should see them. */
void outcome_show(const struct outcome *outcome, struct buf *out);

/* The new content of an execute_reply, less what only a kernel knows. */
json_t *outcome_reply(const struct outcome *outcome);

/* Leaves a success. */
void outcome_release(struct outcome *outcome);

#endif
