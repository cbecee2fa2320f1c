/* Has each rank judged as a program of its own, and joins what they have in common. */
#include "report/failure/job_verdict.h"

#include "base/text.h"
#include "events/ranks.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_REPORTS = 20 };

struct job {
    size_t rank_count;
    struct rank_sayings reports, warnings, notes;
    json_t *stopped; /* the ranks that did not end by themselves */
};

/* A report is a line, and the indented ones below it. */
static size_t report_length(const char *text)
{
    const char *end = strchrnul(text, '\n');

    while (*end && (end[1] == ' ' || end[1] == '\n'))
        end = strchrnul(end + 1, '\n');
    return (size_t)(end - text);
}

/* An outcome's later failures follow their names. Returns the text after any such. */
static const char *read_failure(const char *text, enum failure *failure)
{
    for (enum failure each = FAILURE_INTERRUPT; each < FAILURE_PYTHON; each++) {
        const char *rest = text_after(text, outcome_name(&(struct outcome){.failure = each}));

        if (rest && text_starts(rest, ": ")) {
            *failure = each;
            return rest + 2;
        }
    }
    return text;
}

static void add_reports(struct job *job, size_t rank, const struct outcome *outcome)
{
    enum failure failure = outcome->failure;

    for (const char *text = buf_text(&outcome->text); *text; text += *text == '\n') {
        struct buf report = BUF_INIT;

        text = read_failure(text, &failure);
        buf_add(&report, text, report_length(text));
        text += report.length;
        buf_trim_end(&report);
        json_object_set_new(ranks_add_saying(&job->reports, buf_text(&report), rank), "failure",
                            json_integer(failure));
        buf_release(&report);
    }
}

static void judge_rank(struct job *job, size_t rank, const json_t *events,
                       const struct verdict_rules *rules, struct outcome *all)
{
    struct ending ending = {.log.events = ranks_events_of(events, rank)};
    json_t *ends = event_log_find(&ending.log, JC_EVENT_RANK_ENDED);
    struct outcome outcome = {0};
    struct remarks remarks = {0};

    ranks_read_end(json_array_get(ends, 0), &ending);
    if (json_get_bool(json_array_get(ends, 0), "stopped", true))
        json_array_append_new(job->stopped, json_integer((json_int_t)rank));
    verdict_reach(&ending, rules, &outcome, &remarks);
    add_reports(job, rank, &outcome);
    for (size_t i = 0; i < remarks.warnings.count; i++)
        ranks_add_saying(&job->warnings, remarks.warnings.items[i], rank);
    for (size_t i = 0; i < remarks.notes.count; i++)
        ranks_add_saying(&job->notes, remarks.notes.items[i], rank);
    if (!all->exit_status)
        all->exit_status = outcome.exit_status;
    remarks_release(&remarks);
    outcome_release(&outcome);
    json_decref(ends);
    event_log_release(&ending.log);
}

static void fail_with_reports(const struct job *job, struct outcome *outcome)
{
    size_t shown = 0;
    const char *key;
    json_t *entry;

    json_object_foreach(job->reports.texts, key, entry) {
        struct buf ranks = BUF_INIT;

        ranks_add_name(&ranks, json_object_get(entry, "ranks"), job->rank_count, ": ");
        if (shown++ < MOST_REPORTS)
            outcome_fail(outcome, (enum failure)json_get_integer(entry, "failure", 0), "%s%s",
                         buf_text(&ranks), json_get_text(entry, "text", ""));
        buf_release(&ranks);
    }
    if (shown > MOST_REPORTS)
        buf_addf(&outcome->text, "... and %zu more reports.\n", shown - MOST_REPORTS);
}

static void tell_of_stopped(const struct job *job, struct outcome *outcome)
{
    buf_adds(&outcome->text, "\nThe rest of the job was then stopped: ");
    ranks_add_name(&outcome->text, job->stopped, job->rank_count, ".\n");
}

static void fail_with_launcher(const struct event_log *log, struct outcome *outcome)
{
    json_t *failures = event_log_find(log, JC_EVENT_LAUNCHER_FAILED);
    const json_t *failure = json_array_get(failures, 0);

    if (failure)
        outcome_fail(outcome,
                     json_get_bool(failure, "refused", false) ? FAILURE_USAGE : FAILURE_EXIT_STATUS,
                     "%s", json_get_text(failure, "text", ""));
    json_decref(failures);
}

void job_verdict_reach(const struct ending *ending, const struct verdict_rules *rules,
                       struct outcome *outcome, struct remarks *remarks)
{
    struct job job = {.rank_count = ranks_count(ending->log.events)};
    struct ending shared = *ending;

    if (!job.rank_count) {
        verdict_reach(ending, rules, outcome, remarks);
        fail_with_launcher(&ending->log, outcome);
        return;
    }
    /* What has befallen the whole job is said first, and of no rank. */
    shared.log.events = NULL;
    if (event_log_has(&ending->log, JC_EVENT_RANK_ENDED) && ending->kind <= ENDING_SIGNALLED)
        shared = (struct ending){.log = shared.log};
    verdict_reach(&shared, rules, outcome, remarks);
    job.stopped = json_array();
    for (size_t rank = 0; rank < job.rank_count; rank++)
        judge_rank(&job, rank, ending->log.events, rules, outcome);
    fail_with_reports(&job, outcome);
    if (ending->kind <= ENDING_SIGNALLED && ending->value && json_array_size(job.stopped) &&
        job.rank_count > 1 && !event_log_has(&ending->log, JC_EVENT_LAUNCHER_FAILED))
        tell_of_stopped(&job, outcome);
    fail_with_launcher(&ending->log, outcome);
    ranks_list_sayings(&job.warnings, job.rank_count, &remarks->warnings);
    ranks_list_sayings(&job.notes, job.rank_count, &remarks->notes);
    json_decref(job.reports.texts);
    json_decref(job.stopped);
}
