/* Repeats a run that went well, unseen, with the input that it was given. */
#include "notebook/modes/timeit.h"

#include "base/text.h"
#include "events/ranks.h"
#include "notebook/execute/cell_run.h"
#include "notebook/execute/judge.h"
#include "notebook/modes/profile.h"
#include "report/failure/job_verdict.h"

enum { MOST_RUNS = 20, FEWEST_RUNS = 3 };

/* Repeats stop at the first; to reach the fewest runs they may go on to the second. */
static const double BUDGET_SECONDS = 2, LONG_BUDGET_SECONDS = 10;

static bool is_wanted(const struct cell_build *build)
{
    return build->options->timeit || build->cell->timeit;
}

bool timeit_wants_another(const struct cell *cell, size_t runs, double spent)
{
    if (cell->timeit && cell->timeit->runs)
        return runs < cell->timeit->runs;
    if (runs == 0)
        return true;

    double expected = spent + spent / (double)runs;
    return runs < MOST_RUNS &&
           expected <= (runs < FEWEST_RUNS ? LONG_BUDGET_SECONDS : BUDGET_SECONDS);
}

void timeit_explain_failure(struct cell *cell, size_t repeat)
{
    if (cell->outcome->failure && cell->outcome->failure != FAILURE_INTERRUPT)
        cell_note(cell, "the first run went well. It was repeat %zu of %s that failed.", repeat,
                  cell->timeit ? "timeit" : "--timeit");
}

/* A repeat that goes wrong fails the cell as the first run would have. Its remarks are old news. */
static void time_once(struct cell_run *first, const struct run_plan *plan, struct timing *timing)
{
    struct cell *cell = first->build->cell;
    struct remarks remarks = {0};
    struct ending ending;

    replay_rewind(&first->replay);
    first->runner->run(first->runner, plan, &ending);
    judge_resolve(cell, &ending);
    job_verdict_reach(&ending, &(struct verdict_rules){0}, cell->outcome, &remarks);
    if (!cell->outcome->failure) {
        json_t *events = ranks_events_of(ending.log.events, 0);
        struct profile profile = profile_of_events(cell, events);

        if (!timing->wall.count && profile.failure)
            profile_explain_empty(cell, &first->build->target, &profile);
        timing_add_run(timing, &profile, ending.seconds);
        profile_release(&profile);
        json_decref(events);
    }
    timeit_explain_failure(cell, timing->wall.count + 1);
    event_log_release(&ending.log);
    remarks_release(&remarks);
}

static void after_run(struct cell_run *first)
{
    const struct target *target = &first->build->target;
    struct cell *cell = first->build->cell;
    struct timing timing = {0};
    struct view view = {0};

    if (cell->timeit)
        cell->timeit->ran_program = true;
    if (cell->outcome->failure)
        return;

    struct run_plan plan = run_plan_copy(&first->plain);
    profile_add_to_plan(first->build, PROFILE_TIMES, &plan);
    for (double start = loop_now();
         !cell->outcome->failure &&
         timeit_wants_another(cell, timing.wall.count, loop_now() - start);)
        time_once(first, &plan, &timing);
    if (timing.wall.count) {
        target->device->report_times(target, &timing, &view);
        cell_show(cell, &view);
        profile_note_first_rank(first, "times of kernels and copies");
        if (first->build->live_runner)
            cell_note(cell,
                      "the cell has run %zu more time%s, each on the live data as the run before "
                      "left it.",
                      timing.wall.count, text_plural((long long)timing.wall.count));
    }
    timing_release(&timing);
    run_plan_release(&plan);
}

const struct mode timeit_mode = {
    .is_wanted = is_wanted,
    .needs_executable = true,
    .watches_run = true,
    .after_run = after_run,
};
