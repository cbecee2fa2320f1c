/* Decides from how a run ended whether the cell fails. */
#include "report/failure/verdict.h"

#include "events/place.h"
#include "report/failure/check.h"
#include "report/failure/comparisons.h"
#include "report/failure/crash.h"

#include <stdlib.h>

static void add_placed_text(struct buf *out, const json_t *event)
{
    place_add_prefix(out, place_of(event));
    buf_adds(out, json_get_text(event, "text", ""));
}

static void collect_texts(const struct event_log *log, enum jc_event_kind kind, struct strv *texts)
{
    json_t *found = event_log_find(log, kind);

    for (size_t i = 0; i < json_array_size(found); i++) {
        struct buf text = BUF_INIT;

        add_placed_text(&text, json_array_get(found, i));
        if (text.length)
            strv_push_unique(texts, text.data);
        buf_release(&text);
    }
    json_decref(found);
}

static void note_exit_waits(const struct event_log *log, struct strv *notes)
{
    json_t *waits = event_log_find(log, JC_EVENT_EXIT_WAITED);

    for (size_t i = 0; i < json_array_size(waits); i++) {
        struct buf note = BUF_INIT;

        place_add_prefix(&note, place_of(json_array_get(waits, i)));
        buf_adds(&note, "the program ended before its kernel had printed, so the notebook "
                        "waited for it. Outside the notebook that output is lost without a "
                        "synchronisation: call cudaDeviceSynchronize() before main returns.");
        strv_push_unique(notes, note.data);
        buf_release(&note);
    }
    json_decref(waits);
}

/* A status that the program may have looked at gets a note, as the runtime's do. */
static void sort_library_failures(const struct event_log *log, struct strv *warnings,
                                  struct strv *notes)
{
    enum { MOST_SHOWN = 10 };
    json_t *failures = event_log_find(log, JC_EVENT_LIBRARY_FAILURE);
    size_t shown[2] = {0};

    for (size_t i = 0; i < json_array_size(failures); i++) {
        const json_t *failure = json_array_get(failures, i);
        bool is_ignored = json_get_bool(failure, "ignored", false);
        struct buf text = BUF_INIT;

        add_placed_text(&text, failure);
        if (is_ignored) {
            buf_adds(&text, ".\n");
            place_add_source(&text, place_of(failure));
            buf_adds(&text, "    The call did not do its work, and the program never looks at the "
                            "status that it returns.");
        }
        if (shown[is_ignored]++ < MOST_SHOWN)
            strv_push_unique(is_ignored ? warnings : notes, buf_text(&text));
        buf_release(&text);
    }
    json_decref(failures);
}

static void judge_warnings(const struct event_log *log, const struct verdict_rules *rules,
                           struct outcome *outcome, struct remarks *remarks)
{
    struct strv fatal = STRV_INIT, *warnings = rules->warnings_fail ? &fatal : &remarks->warnings;

    collect_texts(log, JC_EVENT_WARNING, warnings);
    sort_library_failures(log, warnings, &remarks->notes);
    for (size_t i = 0; i < fatal.count; i++)
        outcome_fail(outcome, FAILURE_CHECK, "%s", fatal.items[i]);
    strv_release(&fatal);
}

/* Nobody can tell whether the program handled these, so they fail the cell. */
static void judge_missing_failures(const struct event_log *log, struct outcome *outcome)
{
    const json_t *last = log->last_unkept_failure;

    if (event_log_has(log, JC_EVENT_UNREPORTED))
        outcome_fail(outcome, FAILURE_CUDA,
                     "A program could not reach the notebook, so its failure is shown above, "
                     "without a line. It needs the notebook's temporary folder, and a limit of "
                     "open files above 0.");
    if (event_is(last, JC_EVENT_FAILURE))
        outcome_fail(
            outcome, FAILURE_CUDA,
            "There were too many different failures to keep, and %zu more followed. The "
            "last was that of %.100s, with %.100s. Run less in one command to see its line.",
            log->unkept_failures, json_get_text(last, "call", "a kernel"),
            json_get_text(last, "name", "an error"));
    else if (event_is(last, JC_EVENT_LOOKED))
        outcome_fail(outcome, FAILURE_CUDA,
                     "There were too many different failures to tell which of them the programs "
                     "handled. Run less in one command.");
    else if (last)
        outcome_fail(outcome,
                     event_is(last, JC_EVENT_BUILD_FAILED) ? FAILURE_COMPILE
                     : event_is(last, JC_EVENT_CHECK)      ? FAILURE_CHECK
                                                           : FAILURE_CUDA,
                     "More failures were reported than can be kept.");
}

/* Returns whether a finding is what ended the program. */
static bool judge_checks(const struct event_log *log, struct outcome *outcome,
                         struct strv *warnings)
{
    bool was_fatal = false;
    json_t *findings = event_log_find(log, JC_EVENT_CHECK);
    struct buf text = BUF_INIT;

    check_report(findings, &text, warnings);
    if (text.length)
        outcome_fail(outcome, FAILURE_CHECK, "%s", buf_text(&text));
    for (size_t i = 0; i < json_array_size(findings); i++)
        was_fatal |= json_get_bool(json_array_get(findings, i), "fatal", false);
    buf_release(&text);
    json_decref(findings);
    return was_fatal;
}

static void judge_crashes(const struct ending *ending, const struct verdict_rules *rules,
                          struct outcome *outcome, struct strv *warnings)
{
    json_t *crashes = event_log_find(&ending->log, JC_EVENT_CRASH);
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
        strv_pushf(warnings, "a program crashed. %s", text.data);
    buf_release(&text);
    json_decref(crashes);
}

/* Returns whether there was any. */
static bool fail_on(const struct event_log *log, enum jc_event_kind kind, enum failure failure,
                    struct outcome *outcome)
{
    json_t *found = event_log_find(log, kind);
    bool any = json_array_size(found) > 0;
    struct buf text = BUF_INIT;

    if (any) {
        bool is_over_file = json_get_bool(json_array_get(found, 0), "file", false);

        add_placed_text(&text, json_array_get(found, 0));
        outcome_fail(outcome, is_over_file ? FAILURE_EXIT_STATUS : failure, "%s", buf_text(&text));
    }
    buf_release(&text);
    json_decref(found);
    return any;
}

static bool judge_comparisons(const struct event_log *log, struct outcome *outcome)
{
    struct buf text = BUF_INIT;

    comparisons_report_mismatches(log, &text);

    bool any = text.length;
    if (any)
        outcome_fail(outcome, FAILURE_CHECK, "%s", text.data);
    buf_release(&text);
    return any;
}

void verdict_reach(const struct ending *ending, const struct verdict_rules *rules,
                   struct outcome *outcome, struct remarks *remarks)
{
    const struct event_log *log = &ending->log;
    struct strv *notes = &remarks->notes;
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

    bool explained = fail_on(log, JC_EVENT_BUILD_FAILED, FAILURE_COMPILE, outcome);
    explained |= judge_checks(log, outcome, rules->warnings_fail ? NULL : &remarks->warnings);
    judge_warnings(log, rules, outcome, remarks);
    judge_crashes(ending, rules, outcome, &remarks->warnings);
    cuda_errors_report(log, &rules->causes, &errors, notes);
    if (errors.length)
        outcome_fail(outcome, FAILURE_CUDA, "%s", errors.data);
    explained |= fail_on(log, JC_EVENT_UNSUPPORTED, FAILURE_CUDA, outcome);
    explained |= fail_on(log, JC_EVENT_GAVE_UP, FAILURE_CUDA, outcome);
    /* After the errors that may be its cause. */
    explained |= judge_comparisons(log, outcome);
    judge_missing_failures(log, outcome);
    collect_texts(log, JC_EVENT_NOTE, notes);
    if (!rules->is_snippet)
        note_exit_waits(log, notes);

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

void remarks_release(struct remarks *remarks)
{
    strv_release(&remarks->notes);
    strv_release(&remarks->warnings);
}
