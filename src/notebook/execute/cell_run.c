/* Runs programs and commands under a cell, and shows how they ended. */
#include "notebook/execute/cell_run.h"

#include "events/symbols.h"
#include "notebook/modes/check.h"
#include "notebook/modes/listing.h"
#include "notebook/modes/nsight.h"
#include "notebook/modes/profile.h"
#include "notebook/state/frames.h"

#include <stdlib.h>

static const double SLOW_CHECKED_RUN = 3;

/* After everything that the program printed, which a kernel's printf may do only at exit. */
static void show_result(struct cell *cell, const json_t *events)
{
    for (size_t i = 0; i < json_array_size(events) && !cell->outcome->failure; i++) {
        const json_t *event = json_array_get(events, i);

        if (text_equal(json_get_text(event, "event", ""), "result"))
            cell->output.display(&cell->output,
                                 json_pack("{ss}", "text/plain", json_get_text(event, "text", "")),
                                 true);
    }
}

void running_resolve(struct cell *cell, struct ending *ending)
{
    struct loop *loop = cell->notebook->workspace.loop;
    /* What failed before an interrupt still deserves its line. */
    bool interrupted = loop_interrupted(loop);

    loop_set_interrupted(loop, false);
    symbols_resolve(loop, ending->events, frames_annotate, cell->notebook);
    if (loop_interrupted(loop))
        ending->kind = ENDING_INTERRUPTED;
    loop_set_interrupted(loop, interrupted || loop_interrupted(loop));
}

static void judge(struct cell *cell, const struct verdict_rules *rules, struct ending *ending)
{
    struct strv notes = STRV_INIT;

    running_resolve(cell, ending);
    verdict_reach(ending, rules, cell->outcome, &notes);
    cell_notes(cell, &notes);
    show_result(cell, ending->events);
    strv_release(&notes);
}

bool running_judged(struct cell *cell, struct program_spec *spec, const struct verdict_rules *rules,
                    struct ending *ending)
{
    spec->output = &cell->output;
    program_run(cell->notebook->workspace.loop, spec, ending);
    judge(cell, rules, ending);
    if (ending->kind != ENDING_INTERRUPTED)
        profiling_show_nvprof(cell, ending->events);
    return !cell->outcome->failure;
}

void running_show(struct cell *cell, struct view *view)
{
    labels_apply(&cell->notebook->labels, &view->text);
    labels_apply(&cell->notebook->labels, &view->html);
    cell->output.display(&cell->output, view_finish(view), false);
}

void running_announce_cpu_device(struct cell *cell, const char *reason)
{
    if (cell->notebook->told_of_cpu_device)
        return;
    cell->notebook->told_of_cpu_device = true;
    cell_say(cell, "Running on the CPU device%s%s. Its timings say nothing about a GPU.",
             *reason ? ", because " : "", reason);
}

static void mention_no_check(void *cell)
{
    cell_note(cell, "the CPU device is checking every memory access, which takes time. "
                    "%%%%cu --no-check runs at full speed.");
}

static bool links_driver(const struct flags *flags)
{
    for (size_t i = 0; i < flags->count; i++)
        if (flag_is(&flags->items[i], "l") && text_equal(flags->items[i].value, "cuda"))
            return true;
    return false;
}

static char *no_gpu_cause(const struct cell_build *build)
{
    if (build->target.cpu || !build->target.reason.message[0])
        return NULL;
    if (!build->cell->notebook->machine.gpus.driver_version)
        return xstrdup(
            "there is no driver for a GPU on this machine. --device cpu runs without one");
    return xasprintf("%s. %%device has the details", build->target.reason.message);
}

static void tell_of_device(const struct cell_build *build, struct program_spec *spec)
{
    struct cell *cell = build->cell;

    if (build->is_plain_cpp)
        return;
    viewing_note_limits(build);
    if (!build->target.cpu)
        return;
    running_announce_cpu_device(cell, build->target.reason.message);
    if (build->options->checks != CHECKS_OFF && build->compilation.has_kernels) {
        spec->on_slow = mention_no_check;
        spec->context = cell;
        spec->slow_after = SLOW_CHECKED_RUN;
    }
}

/* The run whose output is shown, under whichever tool the options ask for. */
static void run_first(struct cell_build *build, const struct program_spec *plain,
                      const struct verdict_rules *rules, struct replay *replay,
                      struct ending *ending)
{
    struct cell *cell = build->cell;
    bool has_own_profile = build->options->profile && !viewing_profiler(build);
    struct strv argv = STRV_INIT, env = STRV_INIT;
    struct program_spec spec = *plain;

    spec.argv = &argv;
    spec.env = &env;
    spec.output = &replay->output;
    if (viewing_profiler(build))
        viewing_add_profiler_command(build, &argv);
    strv_extend(&argv, plain->argv);
    strv_extend(&env, plain->env);
    if (!has_own_profile || profiling_add_environment(cell, &build->target, true, &env)) {
        if (viewing_uses_sanitizer(build))
            sanitizing_run(build, &spec, replay, ending);
        else
            launching_run(build, &spec, ending);
        judge(cell, rules, ending);
        if (has_own_profile && ending->kind != ENDING_INTERRUPTED)
            profiling_show(cell, &build->target, ending->events);
    }
    strv_release(&env);
    strv_release(&argv);
}

static void run_with_views(struct cell_build *build, const struct program_spec *spec,
                           const struct verdict_rules *rules, struct ending *ending)
{
    struct cell *cell = build->cell;
    const char *obstacle = rules->no_gpu_cause       ? "there is no GPU"
                           : rules->wrong_arch_cause ? "it is for another GPU than this one"
                                                     : NULL;
    struct replay replay;

    if (obstacle && inspecting_is_wanted(build->options)) {
        cell_note(cell, "the program was not run, because %s.", obstacle);
        return;
    }
    replay_record(&replay, &cell->output);
    run_first(build, spec, rules, &replay, ending);
    if (build->options->timeit && !cell->outcome->failure)
        profiling_time(build, spec, &replay);
    replay_release(&replay);
}

bool running_built_program(struct cell_build *build, bool is_snippet)
{
    struct cell *cell = build->cell;
    const struct machine *machine = &cell->notebook->machine;
    const struct flags *flags = &build->compilation.spec.flags;
    struct program_spec spec;

    if (!launching_describe(build, &spec))
        return false;

    char *no_gpu = no_gpu_cause(build);
    struct verdict_rules rules = {.is_snippet = is_snippet, .no_gpu_cause = no_gpu};
    struct error wrong_arch;
    struct ending ending = {0};

    if (!target_runs(&build->target, machine, flags, &wrong_arch))
        rules.wrong_arch_cause = wrong_arch.message;
    tell_of_device(build, &spec);

    if (no_gpu && !machine->gpus.driver_version && links_driver(flags))
        outcome_fail(cell->outcome, FAILURE_CUDA,
                     "This program calls the driver API, but there is no driver on this machine.");
    else
        run_with_views(build, &spec, &rules, &ending);
    json_decref(ending.events);
    free(no_gpu);
    return !cell->outcome->failure;
}
