/* Runs programs and commands under a cell, and shows how they ended. */
#include "notebook/running.h"

#include "notebook/frames.h"
#include "notebook/inspecting.h"
#include "notebook/profiling.h"
#include "notebook/sanitizing.h"
#include "notebook/viewing.h"
#include "run/symbols.h"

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
    struct loop *loop = cell->notebook->builder.loop;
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
    program_run(cell->notebook->builder.loop, spec, ending);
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

static char *no_gpu_cause(const struct building *building)
{
    if (building->target.cpu || !building->target.reason.message[0])
        return NULL;
    if (!building->cell->notebook->machine.gpus.driver_version)
        return xstrdup(
            "there is no driver for a GPU on this machine. --device cpu runs without one");
    return xasprintf("%s. %%device has the details", building->target.reason.message);
}

static void tell_of_device(const struct building *building, struct program_spec *spec)
{
    struct cell *cell = building->cell;

    if (building->is_plain_cpp)
        return;
    viewing_note_limits(building);
    if (!building->target.cpu)
        return;
    running_announce_cpu_device(cell, building->target.reason.message);
    if (building->options->checks != CHECKS_OFF && building->compilation.has_kernels) {
        spec->on_slow = mention_no_check;
        spec->context = cell;
        spec->slow_after = SLOW_CHECKED_RUN;
    }
}

/* The run whose output is shown, under whichever tool the options ask for. */
static void run_first(struct building *building, const struct program_spec *plain,
                      const struct verdict_rules *rules, struct replay *replay,
                      struct ending *ending)
{
    struct cell *cell = building->cell;
    bool has_own_profile = building->options->profile && !viewing_profiler(building);
    struct strv argv = STRV_INIT, env = STRV_INIT;
    struct program_spec spec = *plain;

    spec.argv = &argv;
    spec.env = &env;
    spec.output = &replay->output;
    if (viewing_profiler(building))
        viewing_add_profiler_command(building, &argv);
    strv_extend(&argv, plain->argv);
    strv_extend(&env, plain->env);
    if (!has_own_profile || profiling_add_environment(cell, &building->target, true, &env)) {
        if (viewing_uses_sanitizer(building))
            sanitizing_run(building, &spec, replay, ending);
        else
            launching_run(building, &spec, ending);
        judge(cell, rules, ending);
        if (has_own_profile && ending->kind != ENDING_INTERRUPTED)
            profiling_show(cell, &building->target, ending->events);
    }
    strv_release(&env);
    strv_release(&argv);
}

static void run_with_views(struct building *building, const struct program_spec *spec,
                           const struct verdict_rules *rules, struct ending *ending)
{
    struct cell *cell = building->cell;
    const char *obstacle = rules->no_gpu_cause       ? "there is no GPU"
                           : rules->wrong_arch_cause ? "it is for another GPU than this one"
                                                     : NULL;
    struct replay replay;

    if (obstacle && inspecting_is_wanted(building->options)) {
        cell_note(cell, "the program was not run, because %s.", obstacle);
        return;
    }
    replay_record(&replay, &cell->output);
    run_first(building, spec, rules, &replay, ending);
    if (building->options->timeit && !cell->outcome->failure)
        profiling_time(building, spec, &replay);
    replay_release(&replay);
}

bool running_built_program(struct building *building, bool is_snippet)
{
    struct cell *cell = building->cell;
    const struct machine *machine = &cell->notebook->machine;
    const struct flags *flags = &building->compilation.spec.flags;
    struct program_spec spec;

    if (!launching_describe(building, &spec))
        return false;

    char *no_gpu = no_gpu_cause(building);
    struct verdict_rules rules = {.is_snippet = is_snippet, .no_gpu_cause = no_gpu};
    struct error wrong_arch;
    struct ending ending = {0};

    if (!target_runs(&building->target, machine, flags, &wrong_arch))
        rules.wrong_arch_cause = wrong_arch.message;
    tell_of_device(building, &spec);

    if (no_gpu && !machine->gpus.driver_version && links_driver(flags))
        outcome_fail(cell->outcome, FAILURE_CUDA,
                     "This program calls the driver API, but there is no driver on this machine.");
    else
        run_with_views(building, &spec, &rules, &ending);
    json_decref(ending.events);
    free(no_gpu);
    return !cell->outcome->failure;
}
