/* Runs the variants one at a time, unseen, and makes a row of each. */
#include "notebook/modes/sweep.h"

#include "base/hash.h"
#include "events/ranks.h"
#include "notebook/execute/cell_runner.h"
#include "notebook/execute/judge.h"
#include "notebook/execute/variants.h"
#include "notebook/modes/profile.h"
#include "report/bench/sweep.h"
#include "report/failure/diagnostics.h"
#include "source/cxx/substitution.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct sweep {
    struct variants *variants;
    const char *unused_name; /* one that the latest try's source does not use; or NULL */
    bool has_bench;          /* or else the kernels are timed by a profile */

    struct sweep_row rows[MOST_VARIANTS];
    struct outcome first_failure;
    struct hash display_id; /* empty until something is shown */
};

static bool is_wanted(const struct cell_build *build)
{
    return build->options->sweep.count;
}

/* It is the first in the table, and the others' turn has not come. */
static bool before_build(struct cell_build *build, struct error *err)
{
    for (const struct mode *const *mode = build->cell->notebook->modes; *mode; mode++)
        if (*mode != &sweep_mode && !(*mode)->only_remarks && (*mode)->is_wanted(build))
            return error_set(err, "--sweep goes with no option that checks, profiles, times or "
                                  "lists the code. Choose a variant first, with #define or -D.");
    if (build->options->compile_only)
        return error_set(err,
                         "--sweep runs what it builds, so it does not go with --compile-only.");
    build->mode_state = xcalloc(1, sizeof(struct sweep));
    return true;
}

/* Returns a name that nothing uses, or NULL. */
static const char *look_for_names(struct cell_build *build, const char *source)
{
    const struct sweep_grid *grid = &build->options->sweep;
    bool has_other_sources = false;

    for (size_t i = 0; i < build->flags.count; i++)
        has_other_sources |= build_is_source(&build->flags.items[i]);
    for (const struct grid_axis *axis = grid->axes; axis < grid->axes + grid->count; axis++) {
        struct substitution found = substitution_foresee(source, axis->name);

        if (!found.may_be_used && !has_other_sources)
            return axis->name;
        if (found.declarations > 1)
            strv_pushf(&build->compilation.notes,
                       "this program declares %s in %zu places, and --sweep sets them all.",
                       axis->name, found.declarations);
    }
    return NULL;
}

static enum failure compile_instead(struct cell_build *build, const char *source)
{
    struct compilation *compilation = &build->compilation;
    struct notebook *notebook = build->cell->notebook;
    struct sweep *sweep = build->mode_state;

    variants_free(sweep->variants);
    sweep->variants = NULL;
    if (!source || compilation->spec.product != BUILD_PROGRAM) {
        buf_adds(&compilation->messages,
                 "--sweep needs a cell with something to run: a main, or statements.");
        return FAILURE_USAGE;
    }
    /* It fails as a compiler would, so that the code of earlier cells is tried with it. */
    sweep->unused_name = look_for_names(build, source);
    if (sweep->unused_name)
        return FAILURE_COMPILE;
    sweep->has_bench = text_has_word(source, "nb_bench");
    compilation->spec.may_be_loadable &= sweep->has_bench;

    enum failure failure = compilation_prepare(compilation);
    if (failure)
        return failure;
    sweep->variants = variants_start(build, source);
    if (notebook->standby && !build->target.device->shares_cores)
        standby_expect_programs(notebook->standby, &notebook->machine, (struct device_request){0});
    if (build->on_compiling)
        build->on_compiling(build);
    return variants_await_first(sweep->variants);
}

static bool after_build(struct cell_build *build)
{
    const struct sweep *sweep = build->mode_state;

    if (sweep->variants && build->failure == FAILURE_COMPILE) {
        char *title = grid_title(&build->options->sweep, 0);

        buf_addf(&build->compilation.messages,
                 "That is with %s. Where the code gives a name of --sweep no value, the name is a "
                 "macro.\n",
                 title);
        free(title);
    }
    return !sweep->unused_name ||
           cell_usage_error(build->cell, "--sweep has values for %s, which this code does not use.",
                            sweep->unused_name);
}

static void show(struct cell_build *build, struct view *view)
{
    struct sweep *sweep = build->mode_state;
    struct output *output = &build->cell->output;
    bool is_first = !sweep->display_id.hex[0];

    if (!output->update) {
        cell_show(build->cell, view);
        return;
    }
    sweep->display_id = hash_of(build->folder, strlen(build->folder));
    output->update(output, view_finish(view), sweep->display_id.hex, is_first);
}

static void show_progress(struct cell_build *build)
{
    const struct sweep *sweep = build->mode_state;
    struct output *client = build->cell->client;
    struct view view = {0};

    sweep_report_progress(&build->options->sweep, sweep->rows, &view);
    if (client->update) {
        show(build, &view);
    } else if (client->status) {
        buf_truncate(&view.text, strcspn(view.text.data, "\n"));
        client->status(client, view.text.data);
    }
    view_release(&view);
}

static void fail_to_build(const struct cell_build *build, const struct variant *variant,
                          struct outcome *outcome)
{
    struct buf messages = BUF_INIT;

    diagnostics_tidy(json_get_text(variant->answer, "messages", ""),
                     &(struct diagnostics_rules){.scratch = build->cell->notebook->scratch.path},
                     &messages);

    char *error = diagnostics_find_error(buf_text(&messages), NULL);
    outcome_fail(outcome, FAILURE_COMPILE, "%s", error ? error : buf_text(&messages));
    free(error);
    buf_release(&messages);
}

/* A new event, or NULL if nothing was timed. Of several ranks, the first counts. */
static json_t *timing_in(const json_t *events)
{
    struct event_log log = {.events = ranks_events_of(events, 0)};
    json_t *rows = event_log_find(&log, JC_EVENT_BENCH);
    json_t *last = json_incref(json_array_get(rows, json_array_size(rows) - 1));
    struct profile profile = profile_read(log.events);
    json_int_t picoseconds = 0;

    for (size_t i = 0; i < profile.row_count; i++)
        picoseconds += profile.rows[i].is_kernel ? 1000 * profile.rows[i].time : 0;
    profile_release(&profile);
    event_log_release(&log);
    json_decref(rows);
    if (!last)
        last = json_pack("{sI}", "median", picoseconds);
    if (json_get_integer(last, "median", 0) > 0)
        return last;
    json_decref(last);
    return NULL;
}

static void judge(struct cell *cell, const struct verdict_rules *rules, struct ending *ending,
                  struct sweep_row *row, struct outcome *outcome)
{
    struct remarks remarks = {0};

    /* Finding a line takes longer than many a variant does, and these are not shown. */
    for (size_t i = 0; i < json_array_size(ending->log.events); i++)
        if (event_is(json_array_get(ending->log.events, i), JC_EVENT_MATCH))
            json_object_del(json_array_get(ending->log.events, i), "stack");
    judge_unseen(cell, rules, ending, outcome, &remarks);
    row->timing = outcome->failure ? NULL : timing_in(ending->log.events);
    if (!outcome->failure && !row->timing)
        outcome_fail(outcome, FAILURE_USAGE,
                     "No kernel ran to its end, and nb_bench timed nothing.");
    if (row->timing && remarks.warnings.count)
        row->remark = xasprintf("Warning: %.*s", (int)strcspn(remarks.warnings.items[0], "\n"),
                                remarks.warnings.items[0]);
    remarks_release(&remarks);
}

/* False if the cell has failed. */
static bool run(struct cell_build *build, const struct variant *variant,
                const struct verdict_rules *rules, struct outcome *outcome)
{
    struct sweep *sweep = build->mode_state;
    struct ending ending;
    struct replay unseen;

    build->compilation.is_loadable = json_get_bool(variant->answer, "is_loadable", false);
    rename(variant->program, build->program);
    replay_record(&unseen, &build->cell->output);
    replay_rewind(&unseen);

    struct runner *runner = cell_runner_open(build);
    struct run_plan plan = cell_runner_plan(build, &unseen.output);
    bool ok = runner && (sweep->has_bench || profile_add_to_plan(build, PROFILE_TIMES, &plan));
    if (ok) {
        plan.slow_note = NULL;
        runner->run(runner, &plan, &ending);
        judge(build->cell, rules, &ending, &sweep->rows[variant->number], outcome);
        event_log_release(&ending.log);
    }
    /* The next one may need another kind of runner. */
    if (build->runner)
        build->runner->close(build->runner);
    build->runner = NULL;
    run_plan_release(&plan);
    replay_release(&unseen);
    return ok;
}

/* False if the sweep is to stop. */
static bool try_variant(struct cell_build *build, const struct variant *variant,
                        const struct verdict_rules *rules)
{
    struct sweep *sweep = build->mode_state;
    struct outcome outcome = {0};
    bool goes_on = true;

    if (variant_failure(variant))
        fail_to_build(build, variant, &outcome);
    else
        goes_on = run(build, variant, rules, &outcome) && outcome.failure != FAILURE_INTERRUPT;
    if (goes_on && outcome.failure) {
        char *summary = outcome_summary(&outcome),
             *title = grid_title(&build->options->sweep, variant->number);

        sweep->rows[variant->number].remark = xasprintf("%s: %s", outcome_name(&outcome), summary);
        if (!sweep->first_failure.failure)
            outcome_fail(&sweep->first_failure, outcome.failure,
                         "No variant went well. With %s:\n%s", title, buf_text(&outcome.text));
        free(title);
        free(summary);
    }
    outcome_release(&outcome);
    return goes_on;
}

static void run_instead(struct cell_build *build, const struct verdict_rules *rules)
{
    struct sweep *sweep = build->mode_state;
    struct cell *cell = build->cell;
    struct view view = {0};
    bool any_went_well = false;

    show_progress(build);
    if (build->target.device->shares_cores)
        variants_await_all(sweep->variants);
    for (const struct variant *variant;
         (variant = variants_next(sweep->variants)) && try_variant(build, variant, rules);) {
        any_went_well |= sweep->rows[variant->number].timing != NULL;
        show_progress(build);
    }
    if (!cell->client->update && cell->client->status)
        cell->client->status(cell->client, NULL);
    sweep_report(&build->options->sweep, sweep->rows, &view);
    show(build, &view);
    if (cell->outcome->failure)
        return;
    if (loop_interrupted(cell->notebook->workspace.loop))
        outcome_fail(cell->outcome, FAILURE_INTERRUPT, "The sweep was interrupted.");
    else if (!any_went_well)
        outcome_fail(cell->outcome, sweep->first_failure.failure, "%s",
                     buf_text(&sweep->first_failure.text));
}

static void end(struct cell_build *build)
{
    struct sweep *sweep = build->mode_state;

    if (!sweep)
        return;
    variants_free(sweep->variants);
    for (size_t i = 0; i < MOST_VARIANTS; i++) {
        json_decref(sweep->rows[i].timing);
        free(sweep->rows[i].remark);
    }
    outcome_release(&sweep->first_failure);
    free(sweep);
}

static const char *why_not_live(const struct cell_build *build)
{
    (void)build;
    return "--sweep";
}

const struct mode sweep_mode = {
    .is_wanted = is_wanted,
    .why_not_live = why_not_live,
    .before_build = before_build,
    .compile_instead = compile_instead,
    .run_instead = run_instead,
    .end = end,
    .after_build = after_build,
};
