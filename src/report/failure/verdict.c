/* Decides from how a run ended whether the cell fails. */
#include "report/failure/verdict.h"

#include "base/text.h"
#include "events/place.h"
#include "report/failure/check.h"
#include "report/failure/crash.h"
#include "report/failure/cuda_errors.h"

#include <stdlib.h>

static json_t *events_of_kind(const json_t *events, const char *kind)
{
    json_t *found = json_array();

    for (size_t i = 0; i < json_array_size(events); i++)
        if (text_equal(json_get_text(json_array_get(events, i), "event", ""), kind))
            json_array_append(found, json_array_get(events, i));
    return found;
}

static void add_placed_text(struct buf *out, const json_t *event)
{
    place_add_prefix(out, place_of(event));
    buf_adds(out, json_get_text(event, "text", ""));
}

static void collect_notes(const json_t *events, const struct verdict_rules *rules,
                          struct strv *notes)
{
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        const char *kind = json_get_text(event, "event", "");
        struct buf note = BUF_INIT;

        if (text_equal(kind, "note")) {
            add_placed_text(&note, event);
        } else if (text_equal(kind, "exit_waited") && !rules->is_snippet) {
            place_add_prefix(&note, place_of(event));
            buf_adds(&note, "the program ended before its kernel had printed, so the notebook "
                            "waited for it. Outside the notebook that output is lost without a "
                            "synchronisation: call cudaDeviceSynchronize() before main returns.");
        }
        if (note.length)
            strv_push_unique(notes, note.data);
        buf_release(&note);
    }
}

/* Returns whether a finding is what ended the program. */
static bool judge_checks(const json_t *events, struct outcome *outcome)
{
    bool was_fatal = false;
    json_t *findings = events_of_kind(events, "check");
    struct buf text = BUF_INIT;

    if (json_array_size(findings)) {
        check_report(findings, &text);
        outcome_fail(outcome, FAILURE_CHECK, "%s", buf_text(&text));
    }
    for (size_t i = 0; i < json_array_size(findings); i++)
        was_fatal |= json_get_bool(json_array_get(findings, i), "fatal", false);
    buf_release(&text);
    json_decref(findings);
    return was_fatal;
}

static void judge_crashes(const struct ending *ending, const struct verdict_rules *rules,
                          struct outcome *outcome, struct strv *notes)
{
    json_t *crashes = events_of_kind(ending->events, "crash");
    size_t count = json_array_size(crashes);
    const json_t *last = count ? json_array_get(crashes, count - 1) : NULL;
    bool died = ending->kind == ENDING_SIGNALLED;
    struct buf text = BUF_INIT;

    if (died && json_get_integer(last, "signal", 0) != ending->value)
        last = NULL;
    if (died || last)
        crash_report(died ? ending->value : (int)json_get_integer(last, "signal", 0), last, &text);
    buf_trim_end(&text);
    if (died)
        outcome->exit_status = 128 + ending->value;
    if (died && !rules->status_is_a_note)
        outcome_fail(outcome, FAILURE_CRASH, "%s", text.data);
    else if (text.length)
        strv_pushf(notes, "a program crashed. %s", text.data);
    buf_release(&text);
    json_decref(crashes);
}

/* Returns whether there was any. */
static bool fail_on(const json_t *events, const char *kind, enum failure failure,
                    struct outcome *outcome)
{
    json_t *found = events_of_kind(events, kind);
    bool any = json_array_size(found) > 0;
    struct buf text = BUF_INIT;

    if (any) {
        add_placed_text(&text, json_array_get(found, 0));
        outcome_fail(outcome, failure, "%s", buf_text(&text));
    }
    buf_release(&text);
    json_decref(found);
    return any;
}

void verdict_reach(const struct ending *ending, const struct verdict_rules *rules,
                   struct outcome *outcome, struct strv *notes)
{
    struct buf errors = BUF_INIT;

    if (ending->kind == ENDING_INTERRUPTED)
        outcome_fail(outcome, FAILURE_INTERRUPT, "The program was interrupted.");
    if (ending->kind == ENDING_TIMED_OUT)
        outcome_fail(outcome, FAILURE_TIMEOUT, "The program was stopped after %g s (--timeout).",
                     ending->timeout);
    if (ending->kind == ENDING_FLOODED)
        outcome_fail(outcome, FAILURE_OUTPUT, "%s", ending->error.message);
    if (ending->kind == ENDING_NOT_STARTED)
        outcome_fail(outcome, FAILURE_EXIT_STATUS, "The program did not start: %s.",
                     ending->error.message);

    bool explained = fail_on(ending->events, "build_failed", FAILURE_COMPILE, outcome);
    explained |= judge_checks(ending->events, outcome);
    judge_crashes(ending, rules, outcome, notes);
    cuda_errors_report(ending->events, rules, &errors, notes);
    if (errors.length)
        outcome_fail(outcome, FAILURE_CUDA, "%s", errors.data);
    explained |= fail_on(ending->events, "unsupported", FAILURE_CUDA, outcome);
    collect_notes(ending->events, rules, notes);

    if (ending->kind == ENDING_EXITED && ending->value != 0 && !explained) {
        if (rules->status_is_a_note)
            strv_pushf(notes, "the command exited with status %d.", ending->value);
        else
            outcome_fail(outcome, FAILURE_EXIT_STATUS, "The program exited with status %d.",
                         ending->value);
        outcome->exit_status = ending->value;
    }
    buf_release(&errors);
}
