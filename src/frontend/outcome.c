/* How a cell ended. */
#include "frontend/outcome.h"

#include "base/text.h"

#include <string.h>

static const char *const names[] = {
    [FAILURE_NONE] = "",
    [FAILURE_INTERRUPT] = "KeyboardInterrupt",
    [FAILURE_TIMEOUT] = "Timeout",
    [FAILURE_OUTPUT] = "OutputLimit",
    [FAILURE_CHECK] = "CheckError",
    [FAILURE_CRASH] = "Crash",
    [FAILURE_CUDA] = "CudaError",
    [FAILURE_EXIT_STATUS] = "ExitStatus",
    [FAILURE_COMPILE] = "CompileError",
    [FAILURE_USAGE] = "UsageError",
};

bool outcome_fail(struct outcome *outcome, enum failure failure, const char *format, ...)
{
    va_list arguments;

    if (outcome->failure)
        buf_addf(&outcome->text, "\n%s: ", names[failure]);
    else
        outcome->failure = failure;
    va_start(arguments, format);
    buf_vaddf(&outcome->text, format, arguments);
    va_end(arguments);
    buf_trim_end(&outcome->text);
    buf_addc(&outcome->text, '\n');
    return false;
}

const char *outcome_name(const struct outcome *outcome)
{
    return names[outcome->failure];
}

char *outcome_summary(const struct outcome *outcome)
{
    const char *text = buf_text(outcome->summary.length ? &outcome->summary : &outcome->text);

    return xstrndup(text, strcspn(text, "\n"));
}

void outcome_show(const struct outcome *outcome, struct buf *out)
{
    bool opens_with_summary = text_starts(buf_text(&outcome->text), buf_text(&outcome->summary));

    buf_addf(out, "%s:%c%s", outcome_name(outcome), opens_with_summary ? ' ' : '\n',
             buf_text(&outcome->text));
}

void outcome_release(struct outcome *outcome)
{
    buf_release(&outcome->text);
    buf_release(&outcome->summary);
    *outcome = (struct outcome){0};
}
