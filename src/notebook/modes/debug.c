/* Builds for the debugger, and describes the run to it. */
#include "notebook/modes/debug.h"

#include "notebook/execute/cell_run.h"
#include "notebook/execute/judge.h"
#include "notebook/state/frames.h"

#include <stdlib.h>

/* What the cell asks for that a debugger would spoil, or NULL. */
static const char *rival_of(const struct cell_build *build)
{
    const struct options *options = build->options;

    if (build->site.launcher.count)
        return "that does not go with a launcher";
    if (options->timeit || build->cell->timeit || options->profile || options->hotspots ||
        options->sweep.count)
        return "it is being measured";
    if (options->ptx || options->sass || options->resources)
        return "it is to show its optimised code";
    if (options->checks == CHECKS_ALL && build->target.device->run_checked)
        return "--check runs it under another tool";
    return NULL;
}

static bool is_asked_for(const struct cell_build *build)
{
    return build->cell->notebook->debugger.is_on && !build->options->is_aside;
}

static bool is_wanted(const struct cell_build *build)
{
    if (!is_asked_for(build) || rival_of(build))
        return false;

    struct buf unused = BUF_INIT;
    char *gdb = build->target.device->find_debugger(build->target.machine, &unused);
    bool is_there = gdb != NULL;

    buf_release(&unused);
    free(gdb);
    return is_there;
}

static bool before_build(struct cell_build *build, struct error *err)
{
    if (flags_find(&build->flags, "dopt"))
        return error_set(err, "-dopt optimises kernels, so it does not go with the debugger. Leave "
                              "it out, or turn the debugger off.");
    flags_add(&build->own_flags, "g", NULL);
    flags_add(&build->own_flags, "G", NULL);
    /* In nvcc, the last one counts. */
    if (flags_find(&build->flags, "O"))
        flags_add(&build->own_flags, "O", "0");
    if (build->target.device->add_debug_flags)
        build->target.device->add_debug_flags(&build->own_flags);
    return true;
}

static json_t *list_cells(const struct labels *labels)
{
    json_t *cells = json_object();

    for (size_t i = 0; i < labels->count; i++)
        json_object_set_new(cells, labels->items[i].name.text,
                            json_pack("{soso}", "text", json_text(labels->items[i].text), "label",
                                      json_text(labels->items[i].shown)));
    return cells;
}

static void annotate(void *context, json_t *frame)
{
    frames_annotate(((struct cell *)context)->notebook, frame);
}

static json_t *word_event(void *context, const json_t *event, struct buf *words)
{
    struct cell *cell = context;
    int signal = (int)json_get_integer(event, "signal", 0);
    struct ending ending = {.kind = signal ? ENDING_SIGNALLED : ENDING_EXITED, .value = signal};
    struct outcome outcome = {0};
    struct remarks remarks = {0};
    json_t *copy = json_deep_copy(event);

    event_log_add(&ending.log, copy);
    json_decref(copy);
    judge_unseen(cell, &(struct verdict_rules){0}, &ending, &outcome, &remarks);
    buf_adds(words, buf_text(&outcome.text));
    strv_join(&remarks.warnings, "\n", words);
    labels_apply(&cell->notebook->labels, words);

    json_t *resolved = words->length ? json_incref(json_array_get(ending.log.events, 0)) : NULL;
    remarks_release(&remarks);
    outcome_release(&outcome);
    event_log_release(&ending.log);
    return resolved;
}

static void run_debugged(struct cell_run *run)
{
    const struct cell_build *build = run->build;
    struct notebook *notebook = build->cell->notebook;
    struct buf unused = BUF_INIT;
    char *gdb = build->target.device->find_debugger(build->target.machine, &unused);
    struct debug_run described = {.loop = notebook->workspace.loop,
                                  .gdb = gdb,
                                  .control = build->target.device->thread_control,
                                  .chosen = build->options->debugged,
                                  .program_lives_on = build->live_runner != NULL,
                                  .cells = list_cells(&notebook->labels),
                                  .folder = build->folder,
                                  .output = &build->cell->output,
                                  .annotate = annotate,
                                  .word_event = word_event,
                                  .context = build->cell};
    struct error err;

    run->plan.slow_note = NULL;
    /* It may have been turned off during the build. */
    if (gdb && notebook->debugger.is_on &&
        !adapter_begin_run(&notebook->debugger, &described, &run->plan, &err))
        cell_note(build->cell, "this cell runs without the debugger: %s.", err.message);
    run->runner->run(run->runner, &run->plan, &run->ending);
    adapter_end_run(&notebook->debugger);
    json_decref(described.cells);
    buf_release(&unused);
    free(gdb);
}

const struct mode debug_mode = {
    .is_wanted = is_wanted,
    .needs_executable = true,
    .watches_run = true,
    .before_build = before_build,
    .run = run_debugged,
};

static bool is_undebugged(const struct cell_build *build)
{
    return (is_asked_for(build) || build->options->chooses_thread) && !is_wanted(build);
}

static void note_missing_debugger(const struct cell_build *build)
{
    struct buf missing = BUF_INIT;

    free(build->target.device->find_debugger(build->target.machine, &missing));
    cell_note(build->cell, "this cell runs without the debugger, which needs %s",
              buf_text(&missing));
    buf_release(&missing);
}

static bool explain(struct cell_build *build)
{
    if (build->failure || build->options->compile_only ||
        build->compilation.spec.product == BUILD_OBJECT)
        return true;
    if (!is_asked_for(build))
        cell_note(build->cell,
                  "--thread and --block choose where the debugger stops, and it is off. "
                  "In JupyterLab, the bug icon turns it on.");
    else if (rival_of(build))
        cell_note(build->cell, "this cell runs without the debugger, because %s.", rival_of(build));
    else
        note_missing_debugger(build);
    return true;
}

const struct mode undebugged_mode = {
    .is_wanted = is_undebugged, .only_remarks = true, .after_build = explain};
