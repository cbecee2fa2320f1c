/* Runs programs and commands under a cell, and shows how they ended. */
#include "notebook/running.h"

#include "notebook/frames.h"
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

bool running_judged(struct cell *cell, struct program_spec *spec, const struct verdict_rules *rules,
                    struct ending *ending)
{
    struct loop *loop = cell->notebook->builder.loop;
    struct strv notes = STRV_INIT;

    spec->output = &cell->output;
    program_run(loop, spec, ending);

    /* What failed before an interrupt still deserves its line. */
    bool interrupted = loop_interrupted(loop);
    loop_set_interrupted(loop, false);
    symbols_resolve(loop, ending->events, frames_annotate, cell->notebook);
    if (loop_interrupted(loop))
        ending->kind = ENDING_INTERRUPTED;
    loop_set_interrupted(loop, interrupted || loop_interrupted(loop));

    verdict_reach(ending, rules, cell->outcome, &notes);
    cell_notes(cell, &notes);
    show_result(cell, ending->events);
    strv_release(&notes);
    return !cell->outcome->failure;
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
    if (!building->target.cpu) {
        if (building->options->checks == CHECKS_ALL)
            cell_note(cell, "nothing is checked on a GPU. Add --device cpu for the checks.");
        return;
    }
    running_announce_cpu_device(cell, building->target.reason.message);
    if (building->options->checks != CHECKS_OFF) {
        spec->on_slow = mention_no_check;
        spec->context = cell;
        spec->slow_after = SLOW_CHECKED_RUN;
    }
}

bool running_built_program(struct building *building, bool is_snippet)
{
    struct cell *cell = building->cell;
    const struct machine *machine = &cell->notebook->machine;
    const struct flags *flags = &building->compilation.spec.flags;
    struct strv argv = STRV_INIT, env = STRV_INIT;
    struct program_spec spec = {.argv = &argv,
                                .env = &env,
                                .folder = building->folder,
                                .timeout = building->options->timeout};
    char *no_gpu = no_gpu_cause(building);
    struct verdict_rules rules = {.is_snippet = is_snippet, .no_gpu_cause = no_gpu};
    struct error wrong_arch;
    struct ending ending = {0};

    if (!target_runs(&building->target, machine, flags, &wrong_arch))
        rules.wrong_arch_cause = wrong_arch.message;
    strv_push(&argv, building->program);
    strv_extend(&argv, &building->options->arguments);
    target_add_environment(&building->target, &env);
    tell_of_device(building, &spec);

    if (no_gpu && !machine->gpus.driver_version && links_driver(flags))
        outcome_fail(cell->outcome, FAILURE_CUDA,
                     "This program calls the driver API, but there is no driver on this machine.");
    else
        running_judged(cell, &spec, &rules, &ending);
    json_decref(ending.events);
    free(no_gpu);
    strv_release(&env);
    strv_release(&argv);
    return !cell->outcome->failure;
}
