/* Runs what a cell has built. Leaves where to the runner, and the extras to the modes. */
#include "notebook/execute/cell_run.h"

#include "notebook/execute/cell_runner.h"
#include "notebook/execute/judge.h"
#include "notebook/execute/mode.h"

#include <stdlib.h>

void cell_run_announce_device(const struct cell_build *build)
{
    struct notebook *notebook = build->cell->notebook;
    char *announcement = build->is_plain_cpp || notebook->told_of_device
                             ? NULL
                             : target_announcement(&build->target);

    if (announcement) {
        cell_say(build->cell, "Running on %s", announcement);
        notebook->told_of_device = true;
    }
    free(announcement);
}

static const char *message_or_null(const struct error *error)
{
    return error->message[0] ? error->message : NULL;
}

static bool is_worth_running(const struct cell_build *build, const struct obstacles *obstacles)
{
    const char *obstacle = obstacles->no_hardware.message[0] ? "there is no GPU"
                           : obstacles->wrong_arch.message[0]
                               ? "it is for another GPU than this one"
                               : NULL;

    if (obstacles->fatal.message[0])
        return outcome_fail(build->cell->outcome, FAILURE_CUDA, "%s", obstacles->fatal.message);
    /* It would pass by not being run. */
    if (build->options->is_test)
        return true;
    for (const struct mode **mode = build->modes; obstacle && *mode; mode++) {
        if ((*mode)->is_useful_without_run) {
            cell_note(build->cell, "the program was not run, because %s.", obstacle);
            return false;
        }
    }
    return true;
}

static void run_through_modes(struct cell_run *run, const struct verdict_rules *rules)
{
    const struct mode **modes = run->build->modes, **mode;

    for (mode = modes; *mode; mode++)
        if ((*mode)->before_run && !(*mode)->before_run(run))
            return;
    for (mode = modes; *mode && !(*mode)->run; mode++)
        continue;
    if (*mode)
        (*mode)->run(run);
    else
        run->runner->run(run->runner, &run->plan, &run->ending);
    judge_ending(run->build->cell, rules, &run->ending);
    for (mode = modes; *mode && run->ending.kind != ENDING_INTERRUPTED; mode++)
        if ((*mode)->after_run)
            (*mode)->after_run(run);
}

static void run_program(struct cell_build *build, const char *source,
                        const struct verdict_rules *rules)
{
    for (const struct mode **mode = build->modes; *mode; mode++) {
        if ((*mode)->run_instead) {
            (*mode)->run_instead(build, rules);
            return;
        }
    }

    struct cell_run run = {build, source, .runner = cell_runner_open(build)};
    if (!run.runner)
        return;
    replay_record(&run.replay, &build->cell->output);
    run.plain = cell_runner_plan(build, &run.replay.output);
    run.plan = run_plan_copy(&run.plain);
    run_through_modes(&run, rules);
    event_log_release(&run.ending.log);
    run_plan_release(&run.plan);
    run_plan_release(&run.plain);
    replay_release(&run.replay);
}

bool cell_run_built(struct cell_build *build, const char *source, bool is_snippet)
{
    struct cell *cell = build->cell;
    struct obstacles obstacles;

    if (source && !build->options->is_test)
        export_record(&cell->notebook->last_program, source, &build->compilation,
                      &build->own_flags);
    if (build->options->compile_only)
        return true;
    target_foresee(&build->target, &build->compilation.spec.flags, &obstacles);
    cell_run_announce_device(build);
    if (is_worth_running(build, &obstacles))
        run_program(build, source,
                    &(struct verdict_rules){.warnings_fail = build->options->checks == CHECKS_ALL ||
                                                             build->options->is_test,
                                            .is_snippet = is_snippet,
                                            .causes = {message_or_null(&obstacles.no_hardware),
                                                       message_or_null(&obstacles.wrong_arch),
                                                       build->live_runner != NULL}});
    return !cell->outcome->failure;
}
