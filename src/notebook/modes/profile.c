/* Sets a run up to be profiled, and has the device that ran it lay the profile out. */
#include "notebook/modes/profile.h"

#include "events/demangle.h"
#include "events/ranks.h"
#include "notebook/modes/nsight.h"

bool profile_add_to_plan(const struct cell_build *build, enum profile_detail detail,
                         struct run_plan *plan)
{
    struct cell *cell = build->cell;
    struct buf messages = BUF_INIT;
    enum tool_result result = build->target.device->add_profiler(
        &cell->notebook->workspace, build->target.machine, detail, &plan->env, &messages);

    if (result == TOOL_INTERRUPTED)
        cell_interrupted(cell);
    else if (result == TOOL_FAILED)
        outcome_fail(cell->outcome, FAILURE_COMPILE, "The profiler did not build.\n%s",
                     buf_text(&messages));
    buf_release(&messages);
    return result == TOOL_OK;
}

struct profile profile_of_events(struct cell *cell, json_t *events)
{
    demangle_members(cell->notebook->workspace.loop, events, "name");
    return profile_read(events);
}

void profile_explain_empty(struct cell *cell, const struct target *target,
                           const struct profile *profile)
{
    const char *why_none =
        target->device->why_no_profile ? target->device->why_no_profile(target) : NULL;

    if (profile->failure)
        cell_note(cell,
                  "there are no device times, because CUPTI did not start: %s. It comes with the "
                  "CUDA toolkit, and in pip's nvidia-cuda-cupti.",
                  profile->failure);
    else if (profile->is_cut_short)
        cell_note(cell, "there is no profile, because the program did not reach a normal exit.");
    else if (why_none)
        cell_note(cell, "%s", why_none);
    else if (profile->lost)
        cell_note(cell, "there is no profile, because no kernel or copy came to its end.");
    else
        cell_note(cell, "the program launched no kernel and copied nothing.");
}

/* Before the table is laid out, since a label is shorter than a cell's name. */
static void label_frames(const struct labels *labels, json_t *events)
{
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *frames = json_object_get(json_array_get(events, i), "frames");

        for (size_t j = 0; j < json_array_size(frames); j++) {
            json_t *frame = json_array_get(frames, j);
            const struct label *label = labels_find(labels, json_get_text(frame, "file", ""));

            if (label)
                json_object_set_new(frame, "file", json_text(label->shown));
        }
    }
}

/* A program in the shell may have been built for another device than the notebook's. */
static void lay_out(struct cell *cell, const struct target *target, json_t *events,
                    struct view *view)
{
    struct profile profile = profile_of_events(cell, events);
    const struct device *maker = device_named(profile.device);

    if (profile.row_count) {
        label_frames(&cell->notebook->labels, events);
        demangle_members(cell->notebook->workspace.loop, events, "kernel");
        (maker ? maker : target->device)->report_profile(target, &profile, events, view);
    }
    profile_release(&profile);
}

static void show(struct cell *cell, const struct target *target, json_t *events)
{
    struct view view = {0};

    lay_out(cell, target, events, &view);
    if (view.text.length) {
        cell_show(cell, &view);
        return;
    }

    struct profile profile = profile_read(events);
    profile_explain_empty(cell, target, &profile);
    profile_release(&profile);
}

/* Ranks whose profiles read the same share one. */
static void show_ranks(struct cell *cell, const struct target *target, const json_t *events)
{
    enum { MOST_SHOWN = 8 };
    struct rank_sayings profiles = {0};
    size_t count = ranks_count(events), shown = 0;
    const char *key;
    json_t *entry;

    for (size_t rank = 0; rank < count; rank++) {
        json_t *own = ranks_events_of(events, rank);
        struct view view = {0};

        lay_out(cell, target, own, &view);
        json_object_set_new(ranks_add_saying(&profiles, buf_text(&view.text), rank), "events", own);
        view_release(&view);
    }
    json_object_foreach(profiles.texts, key, entry) {
        struct buf ranks = BUF_INIT;

        if (shown++ >= MOST_SHOWN)
            continue;
        ranks_add_name(&ranks, json_object_get(entry, "ranks"), count, ":");
        cell_say(cell, "The profile of %s", ranks.data);
        show(cell, target, json_object_get(entry, "events"));
        buf_release(&ranks);
    }
    if (shown > MOST_SHOWN)
        cell_note(cell, "the profiles of the later ranks are left out.");
    json_decref(profiles.texts);
}

void profile_note_first_rank(const struct cell_run *run, const char *what)
{
    if (ranks_count(run->ending.log.events) > 1)
        cell_note(run->build->cell, "these %s are those of rank 0.", what);
}

void profile_show_nvprof(struct cell *cell, const struct event_log *log)
{
    struct notebook *notebook = cell->notebook;
    size_t count = json_array_size(log->events);
    struct target target;
    struct error err;

    for (size_t next = 0; next < count;) {
        if (!event_is(json_array_get(log->events, next++), JC_EVENT_NVPROF))
            continue;
        if (!cell_probe_machine(cell) ||
            !settings_target(&notebook->settings, &notebook->machine, NULL, &target, &err))
            return;

        json_t *own = json_array();
        while (next < count && !event_is(json_array_get(log->events, next), JC_EVENT_NVPROF))
            json_array_append(own, json_array_get(log->events, next++));
        show(cell, &target, own);
        json_decref(own);
    }
}

static bool is_wanted(const struct cell_build *build)
{
    return build->options->profile && !nsight_takes_over(build);
}

static bool before_build(struct cell_build *build, struct error *err)
{
    (void)err;
    if (build->target.device->add_profile_flags)
        build->target.device->add_profile_flags(&build->own_flags);
    return true;
}

static bool before_run(struct cell_run *run)
{
    const char *unchecked = run->build->target.device->unchecked_profile_note;

    if (unchecked && run->build->options->checks == CHECKS_OFF)
        cell_note(run->build->cell, "%s", unchecked);
    return profile_add_to_plan(run->build, PROFILE_ACCESSES, &run->plan);
}

static void after_run(struct cell_run *run)
{
    json_t *events = run->ending.log.events;

    if (ranks_count(events) > 1)
        show_ranks(run->build->cell, &run->build->target, events);
    else if (!event_log_has(&run->ending.log, JC_EVENT_LAUNCHER_FAILED))
        show(run->build->cell, &run->build->target, events);
}

const struct mode profile_mode = {
    .is_wanted = is_wanted,
    .needs_executable = true,
    .watches_run = true,
    .before_build = before_build,
    .before_run = before_run,
    .after_run = after_run,
};
