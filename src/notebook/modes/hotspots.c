/* Sets a run up to be sampled, and has its device lay the lines out. */
#include "notebook/modes/hotspots.h"

#include "events/ranks.h"
#include "notebook/execute/cell_run.h"
#include "notebook/modes/profile.h"
#include "notebook/state/frames.h"

#include <string.h>

struct sampled_run {
    struct hotspot_run hotspots;
    struct cell_run *first;
};

static bool is_wanted(const struct cell_build *build)
{
    return build->options->hotspots;
}

static bool before_build(struct cell_build *build, struct error *err)
{
    if (build->options->profile)
        return error_set(err, "--hotspots and --profile each need a run of their own. Use one, "
                              "and then the other.");
    return build->options->compile_only ||
           build->target.device->prepare_hotspots(&build->target, &build->flags,
                                                  build->options->checks, &build->own_flags, err);
}

static bool before_run(struct cell_run *run)
{
    return profile_add_to_plan(run->build, PROFILE_LINES, &run->plan);
}

static const char *read_source(const void *context, const json_t *frame, struct buf *text)
{
    const struct notebook *notebook = context;
    const struct label *label = labels_find(&notebook->labels, json_get_text(frame, "file", ""));

    frames_read_text(notebook, frame, text);
    return label ? label->shown : NULL;
}

static json_t *run_again(struct hotspot_run *hotspots, const char *variable)
{
    struct sampled_run *run = (struct sampled_run *)hotspots;
    struct run_plan plan = run_plan_copy(&run->first->plan);
    struct ending repeat;

    for (size_t i = 0; i < plan.env.count; i++)
        if (strncmp(plan.env.items[i], variable, strcspn(variable, "=") + 1) == 0)
            xreplace(&plan.env.items[i], variable);
    replay_rewind(&run->first->replay);
    run->first->runner->run(run->first->runner, &plan, &repeat);
    run_plan_release(&plan);
    if (repeat.kind == ENDING_INTERRUPTED)
        cell_interrupted(run->first->build->cell);

    json_t *events = repeat.kind == ENDING_EXITED ? ranks_events_of(repeat.log.events, 0) : NULL;
    event_log_release(&repeat.log);
    return events;
}

static void after_run(struct cell_run *first)
{
    const struct target *target = &first->build->target;
    struct cell *cell = first->build->cell;
    struct view view = {0};
    /* A second run would change a live notebook's data again. */
    bool may_repeat = !first->build->live_runner && !cell->outcome->failure;
    struct sampled_run run = {{.loop = cell->notebook->workspace.loop,
                               .events = ranks_events_of(first->ending.log.events, 0),
                               .folder = cell->notebook->workspace.scratch,
                               .annotate = frames_annotate,
                               .context = cell->notebook,
                               .reader = {read_source, cell->notebook},
                               .run_again = may_repeat ? run_again : NULL},
                              .first = first};

    target->device->report_hotspots(target, &run.hotspots, &view);
    if (view.text.length) {
        cell_show(cell, &view);
        profile_note_first_rank(first, "hot spots");
    } else if (run.hotspots.why_none.message[0]) {
        cell_note(cell, "%s", run.hotspots.why_none.message);
    } else {
        struct profile profile = profile_read(run.hotspots.events);

        if (profile.is_cut_short)
            profile_explain_empty(cell, target, &profile);
        else
            cell_note(cell, "there are no hot spots, because the program ran no kernel.");
        profile_release(&profile);
    }
    json_decref(run.hotspots.events);
}

const struct mode hotspots_mode = {
    .is_wanted = is_wanted,
    .needs_executable = true,
    .watches_run = true,
    .needs_all_code = true,
    .before_build = before_build,
    .before_run = before_run,
    .after_run = after_run,
};
