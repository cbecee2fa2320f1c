/* How a cell ended. */
#include "frontend/outcome.h"

#include "base/text.h"

#include <stdlib.h>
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
    [FAILURE_PYTHON] = "Exception",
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
    return json_get_text(outcome->raised, "ename", names[outcome->failure]);
}

char *outcome_summary(const struct outcome *outcome)
{
    const char *text = buf_text(outcome->summary.length ? &outcome->summary : &outcome->text);

    if (outcome->raised)
        return xstrdup(json_get_text(outcome->raised, "evalue", ""));
    return xstrndup(text, strcspn(text, "\n"));
}

void outcome_show(const struct outcome *outcome, struct buf *out)
{
    bool opens_with_summary = text_starts(buf_text(&outcome->text), buf_text(&outcome->summary));

    if (!outcome->raised)
        buf_addf(out, "%s:%c", outcome_name(outcome), opens_with_summary ? ' ' : '\n');
    buf_adds(out, buf_text(&outcome->text));
}

static json_t *new_error(const struct outcome *outcome)
{
    char *summary = outcome_summary(outcome);
    json_t *traceback = json_array();
    struct buf shown = BUF_INIT;

    /* JupyterLab shows nothing but the traceback, so all of it goes there. */
    outcome_show(outcome, &shown);
    for (const char *line = shown.data; *line; line += *line == '\n') {
        size_t length = strcspn(line, "\n");

        json_array_append_new(traceback, json_bytes(line, length));
        line += length;
    }

    json_t *error = json_pack("{sssssoso}", "status", "error", "ename", outcome_name(outcome),
                              "evalue", json_text(summary), "traceback", traceback);
    buf_release(&shown);
    free(summary);
    return error;
}

json_t *outcome_reply(const struct outcome *outcome)
{
    json_t *reply = outcome->failure ? new_error(outcome) : json_pack("{ss}", "status", "ok");

    /* Neither is in the protocol: they are for the Python package. */
    if (outcome->exit_status)
        json_object_set_new(reply, "exit_status", json_integer(outcome->exit_status));
    if (outcome->answer && !outcome->failure)
        json_object_set(reply, "answer", outcome->answer);
    return reply;
}

void outcome_release(struct outcome *outcome)
{
    buf_release(&outcome->text);
    buf_release(&outcome->summary);
    json_decref(outcome->raised);
    json_decref(outcome->answer);
    *outcome = (struct outcome){0};
}
