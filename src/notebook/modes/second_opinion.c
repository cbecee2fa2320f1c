/* Builds a cell once more for the CPU device, and takes the findings that a GPU's tools lack. */
#include "notebook/modes/second_opinion.h"

#include "events/event.h"
#include "notebook/execute/cell_runner.h"
#include "report/failure/finding.h"

#include <stdlib.h>
#include <string.h>

static const double LONGEST_SECONDS = 5;

#define SOUGHT                                                                                     \
    "missing waits, races in global memory, unwritten shared memory, or overruns of local, "       \
    "shared and host arrays"

static const char OWN_KINDS[] = "unfinished unfinished_event stream_race never_written bad_index "
                                "damaged_stack host_overrun host_virtual divergent_barrier";

enum result { COMPLETE, TOO_LONG, FAILED, INTERRUPTED };

/* The rest are the GPU's to judge, since the devices differ in them. */
static bool is_news(const json_t *finding, bool has_other_findings)
{
    const char *kind = json_get_text(finding, "kind", "");

    /* One without a kind brings a count up to date, or is a note. */
    return !*kind || text_among(kind, strlen(kind), OWN_KINDS) ||
           (finding_says(finding, "kind", "race") && finding_says(finding, "space", "global")) ||
           (finding_says(finding, "space", "shared") && !has_other_findings);
}

void second_opinion_merge(const struct event_log *findings, struct event_log *into)
{
    bool has_other_findings = event_log_has(into, JC_EVENT_CHECK);

    for (size_t i = 0; i < json_array_size(findings->events); i++)
        if (is_news(json_array_get(findings->events, i), has_other_findings))
            event_log_add(into, json_array_get(findings->events, i));
}

/* Its notes say what it had to leave out. */
static void take_findings(const struct event_log *log, struct event_log *into)
{
    for (size_t i = 0; i < json_array_size(log->events); i++) {
        json_t *event = json_array_get(log->events, i);

        if (event_is(event, JC_EVENT_CHECK) || event_is(event, JC_EVENT_NOTE))
            event_log_add(into, event);
    }
}

static enum result judge(const struct ending *ending, const struct ending *on_gpu, struct buf *why)
{
    json_t *refusals = event_log_find(&ending->log, JC_EVENT_UNSUPPORTED);
    enum result result = FAILED;

    if (ending->kind == ENDING_INTERRUPTED)
        result = INTERRUPTED;
    else if (ending->kind == ENDING_TIMED_OUT)
        result = TOO_LONG;
    else if (json_array_size(refusals))
        buf_adds(why, json_get_text(json_array_get(refusals, 0), "text", ""));
    else if ((ending->kind == ENDING_EXITED && ending->value == 0 &&
              (!event_log_has(&ending->log, JC_EVENT_FAILURE) ||
               event_log_has(&on_gpu->log, JC_EVENT_FAILURE))) ||
             on_gpu->kind != ENDING_EXITED || on_gpu->value != 0)
        result = COMPLETE;
    else
        buf_adds(why, "the program fails there, as --device cpu shows");
    json_decref(refusals);
    return result;
}

static enum result run_built(struct cell_run *run, struct cell_build *build,
                             struct event_log *findings, struct buf *why)
{
    struct runner *runner = cell_runner_open(build);
    struct run_plan plan = cell_runner_plan(build, &run->replay.output);
    struct ending ending;

    plan.timeout = LONGEST_SECONDS;
    replay_rewind(&run->replay);
    runner->run(runner, &plan, &ending);
    take_findings(&ending.log, findings);

    enum result result = judge(&ending, &run->ending, why);
    event_log_release(&ending.log);
    run_plan_release(&plan);
    return result;
}

static void explain_build(const struct cell_build *build, struct buf *why)
{
    const char *messages = buf_text(&build->compilation.messages);
    const char *refusal = strstr(messages, "the CPU device does not");

    if (refusal)
        buf_addf(why, "%.*s", (int)strcspn(refusal, ";\n"), refusal);
    else
        buf_adds(why, "the program does not build for it, as --device cpu shows");
}

static enum result attempt(struct cell_run *run, enum check_level checks,
                           struct event_log *findings, struct buf *why)
{
    const struct cell_build *first = run->build;
    struct options options = *first->options;
    struct cell_build build;
    enum result result = FAILED;

    options.device = "cpu";
    options.checks = checks;
    options.is_aside = true;
    options.chooses_thread = false;
    if (!cell_build_begin(&build, first->cell, &options))
        return INTERRUPTED;
    flags_release(&build.flags);
    flags_extend(&build.flags, &first->flags);
    flags_extend(&build.own_flags, &first->own_flags);
    /* It has to outlast this build, for the lines of its findings. */
    free(build.program);
    build.program = xasprintf("%s/second-%d", first->folder, checks);

    enum failure failure = cell_build_try(&build, run->source, BUILD_PROGRAM);
    if (failure == FAILURE_INTERRUPT)
        result = INTERRUPTED;
    else if (failure)
        explain_build(&build, why);
    else
        result = run_built(run, &build, findings, why);
    cell_build_end(&build);
    return result;
}

bool second_opinion_seek(struct cell_run *run, struct event_log *findings)
{
    struct cell *cell = run->build->cell;
    struct buf why = BUF_INIT;
    enum result result = attempt(run, CHECKS_ALL, findings, &why);

    if (result == TOO_LONG && (result = attempt(run, CHECKS_DEFAULT, findings, &why)) == COMPLETE)
        cell_note(cell, "the program is large, so --check looked at only a sample of each launch "
                        "for " SOUGHT ". A smaller problem is checked in full.");
    if (result == TOO_LONG)
        cell_note(cell,
                  "--check looked for " SOUGHT " only in the program's start: the CPU device finds "
                  "those, and was stopped after %g s. A smaller problem is checked in full.",
                  LONGEST_SECONDS);
    else if (result == FAILED)
        cell_note(cell,
                  "--check could not look for " SOUGHT ". The CPU device finds those, and %s.",
                  buf_text(&why));
    else if (result == INTERRUPTED)
        run->ending.kind = ENDING_INTERRUPTED;
    buf_release(&why);
    return result == COMPLETE && !event_log_has(findings, JC_EVENT_NOTE);
}
