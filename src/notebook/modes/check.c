/* Hands the run to the device, where its checks are not built into the program. */
#include "notebook/modes/check.h"

#include "notebook/execute/cell_run.h"
#include "notebook/modes/second_opinion.h"
#include "notebook/state/frames.h"

static bool is_wanted(const struct cell_build *build)
{
    return build->options->checks == CHECKS_ALL;
}

static bool before_build(struct cell_build *build, struct error *err)
{
    const struct options *options = build->options;
    const struct device *device = build->target.device;

    if (device->add_check_flags)
        device->add_check_flags(&build->target, &build->flags, &build->own_flags);
    return options->compile_only || !device->can_check ||
           device->can_check(&build->target, options->profile || options->timeit, err);
}

/* The device's own runs come last, so that the program's files are left with its results. */
static void close_gaps(struct cell_run *run, struct checked_run *checked)
{
    const struct target *target = &run->build->target;
    struct event_log opinion = {0};
    /*
     * A call from Python has its arguments and its results in files, and is for one device. A
     * launcher's program is not to run on this machine.
     */
    bool lacks_opinion = !run->build->is_for_python &&
                         (run->build->site.launcher.count || !second_opinion_seek(run, &opinion));

    target->device->check_further(target, checked, lacks_opinion, &run->ending);
    second_opinion_merge(&opinion, &run->ending.log);
    event_log_release(&opinion);
}

static void run_checked(struct cell_run *run)
{
    const struct target *target = &run->build->target;
    struct cell *cell = run->build->cell;
    struct checked_run checked = {.loop = cell->notebook->workspace.loop,
                                  .runner = run->runner,
                                  .plan = &run->plan,
                                  .replay = &run->replay,
                                  .tool = run->build->options->check_tool,
                                  .annotate = frames_annotate,
                                  .context = cell->notebook};

    if (target->device->run_checked)
        target->device->run_checked(target, &checked, &run->ending);
    else
        run->runner->run(run->runner, &run->plan, &run->ending);
    if (checked.leaves_gaps)
        close_gaps(run, &checked);
    if (checked.problem.message[0])
        cell_usage_error(cell, "%s", checked.problem.message);
}

static const char *why_not_live(const struct cell_build *build)
{
    return build->target.device->run_checked ? "On a GPU, --check" : NULL;
}

const struct mode check_mode = {
    .is_wanted = is_wanted,
    .needs_executable = true,
    .watches_run = true,
    .why_not_live = why_not_live,
    .before_build = before_build,
    .run = run_checked,
};
