/* Sets a run up to be profiled, and shows what came of it. */
#include "notebook/modes/profile.h"

#include "device/gpu/profiler.h"
#include "events/demangle.h"
#include "notebook/execute/cell_run.h"
#include "report/profile/accesses.h"
#include "report/profile/timing.h"

enum { MOST_RUNS = 20, FEWEST_RUNS = 3 };

/* Repeats stop at the first; to reach the fewest runs they may go on to the second. */
static const double BUDGET_SECONDS = 2, LONG_BUDGET_SECONDS = 10;

bool profiling_add_environment(struct cell *cell, const struct target *target, bool with_accesses,
                               struct strv *env)
{
    struct buf messages = BUF_INIT;
    enum tool_result result = TOOL_OK;

    if (target->cpu)
        strv_pushf(env, "JUPYTER_CUDA_PROFILE=%s", with_accesses ? "accesses" : "times");
    else if (target->archs.gpu)
        result = profiler_add_environment(&cell->notebook->workspace, &cell->notebook->machine, env,
                                          &messages);
    if (result == TOOL_INTERRUPTED)
        cell_interrupted(cell);
    else if (result == TOOL_FAILED)
        outcome_fail(cell->outcome, FAILURE_COMPILE, "The profiler did not build.\n%s",
                     buf_text(&messages));
    buf_release(&messages);
    return result == TOOL_OK;
}

static const char *gpu_name(const struct cell *cell, const struct target *target)
{
    const struct gpus *gpus = &cell->notebook->machine.gpus;
    size_t index = target->gpu_index > 0 ? (size_t)target->gpu_index : 0;

    return index < gpus->count ? gpus->items[index].name : "the host, with no GPU";
}

static struct profile read_profile(struct cell *cell, json_t *events)
{
    demangle_members(cell->notebook->workspace.loop, events, "name");
    return profile_read(events);
}

static void explain_empty(struct cell *cell, const struct target *target,
                          const struct profile *profile)
{
    if (profile->failure)
        cell_note(cell,
                  "there are no device times, because CUPTI did not start: %s. It comes with the "
                  "CUDA toolkit, and in pip's nvidia-cuda-cupti.",
                  profile->failure);
    else if (profile->is_cut_short)
        cell_note(cell, "there is no profile, because the program did not reach a normal exit.");
    else if (!target->cpu && !target->archs.gpu)
        cell_note(cell, "there is no GPU to measure. With --device cpu, --profile shows launches, "
                        "copies and slow memory accesses.");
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

void profiling_show(struct cell *cell, const struct target *target, json_t *events)
{
    struct profile profile = read_profile(cell, events);
    struct view view = {0};

    if (!profile.row_count) {
        explain_empty(cell, target, &profile);
    } else if (profile.is_of_cpu) {
        label_frames(&cell->notebook->labels, events);
        demangle_members(cell->notebook->workspace.loop, events, "kernel");
        profile_report_cpu(&profile, &view);
        accesses_report(events, &view);
        running_show(cell, &view);
    } else {
        profile_report_gpu(&profile, gpu_name(cell, target), target->archs.gpu, &view);
        running_show(cell, &view);
    }
    profile_release(&profile);
}

static bool is_nvprof_mark(const json_t *event)
{
    return text_equal(json_get_text(event, "event", ""), "nvprof");
}

void profiling_show_nvprof(struct cell *cell, const json_t *events)
{
    struct notebook *notebook = cell->notebook;
    struct target target;
    struct error err;

    for (size_t next = 0; next < json_array_size(events);) {
        if (!is_nvprof_mark(json_array_get(events, next++)))
            continue;
        if (!cell_probe_machine(cell) ||
            !settings_target(&notebook->settings, &notebook->machine, NULL, &target, &err))
            return;

        json_t *own = json_array();
        while (next < json_array_size(events) && !is_nvprof_mark(json_array_get(events, next)))
            json_array_append(own, json_array_get(events, next++));
        profiling_show(cell, &target, own);
        json_decref(own);
    }
}

static bool has_time_for_another(size_t runs, double spent)
{
    if (runs == 0)
        return true;

    double expected = spent + spent / (double)runs;
    return runs < MOST_RUNS &&
           expected <= (runs < FEWEST_RUNS ? LONG_BUDGET_SECONDS : BUDGET_SECONDS);
}

/* A repeat that goes wrong fails the cell as the first run would have. Its notes are old news. */
static void time_once(struct cell_build *build, const struct program_spec *spec,
                      struct timing *timing)
{
    struct cell *cell = build->cell;
    struct strv notes = STRV_INIT;
    struct ending ending;

    program_run(cell->notebook->workspace.loop, spec, &ending);
    running_resolve(cell, &ending);
    verdict_reach(&ending, &(struct verdict_rules){0}, cell->outcome, &notes);
    if (!cell->outcome->failure) {
        struct profile profile = read_profile(cell, ending.events);

        if (!timing->wall.count && profile.failure)
            explain_empty(cell, &build->target, &profile);
        timing_add_run(timing, &profile, ending.seconds);
        profile_release(&profile);
    } else if (cell->outcome->failure != FAILURE_INTERRUPT) {
        cell_note(cell, "the first run went well. It was repeat %zu of --timeit that failed.",
                  timing->wall.count + 1);
    }
    json_decref(ending.events);
    strv_release(&notes);
}

void profiling_time(struct cell_build *build, const struct program_spec *first,
                    struct replay *replay)
{
    struct cell *cell = build->cell;
    const struct target *target = &build->target;
    struct strv env = STRV_INIT;
    struct program_spec spec = {.argv = first->argv,
                                .env = &env,
                                .folder = first->folder,
                                .output = &replay->output,
                                .timeout = first->timeout};
    struct timing timing = {0};
    struct view view = {0};

    target_add_environment(target, &env);
    profiling_add_environment(cell, target, false, &env);
    for (double start = loop_now();
         !cell->outcome->failure && has_time_for_another(timing.wall.count, loop_now() - start);) {
        replay_rewind(replay);
        time_once(build, &spec, &timing);
    }
    if (timing.wall.count) {
        timing_report(&timing, target->cpu ? NULL : gpu_name(cell, target), &view);
        running_show(cell, &view);
    }
    timing_release(&timing);
    strv_release(&env);
}
