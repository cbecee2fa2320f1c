/* Sets a run up to be profiled, and shows what came of it. */
#include "notebook/profiling.h"

#include "build/profiler.h"
#include "notebook/running.h"
#include "report/accesses.h"
#include "report/timing.h"
#include "run/demangle.h"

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
        result = profiler_add_environment(&cell->notebook->builder, &cell->notebook->machine, env,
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

static struct profile read_profile(struct cell *cell, struct ending *ending)
{
    demangle_members(cell->notebook->builder.loop, ending->events, "name");
    return profile_read(ending->events);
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

void profiling_show(struct cell *cell, const struct target *target, struct ending *ending)
{
    struct profile profile = read_profile(cell, ending);
    struct view view = {0};

    if (!profile.row_count) {
        explain_empty(cell, target, &profile);
    } else if (target->cpu) {
        demangle_members(cell->notebook->builder.loop, ending->events, "kernel");
        profile_report_cpu(&profile, &view);
        accesses_report(ending->events, &view);
        running_show(cell, &view);
    } else {
        profile_report_gpu(&profile, gpu_name(cell, target), target->archs.gpu, &view);
        running_show(cell, &view);
    }
    profile_release(&profile);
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
static void time_once(struct building *building, const struct program_spec *spec,
                      struct timing *timing)
{
    struct cell *cell = building->cell;
    struct strv notes = STRV_INIT;
    struct ending ending;

    program_run(cell->notebook->builder.loop, spec, &ending);
    running_resolve(cell, &ending);
    verdict_reach(&ending, &(struct verdict_rules){0}, cell->outcome, &notes);
    if (!cell->outcome->failure) {
        struct profile profile = read_profile(cell, &ending);

        if (!timing->wall.count && profile.failure)
            explain_empty(cell, &building->target, &profile);
        timing_add_run(timing, &profile, ending.seconds);
        profile_release(&profile);
    } else if (cell->outcome->failure != FAILURE_INTERRUPT) {
        cell_note(cell, "the first run went well. It was repeat %zu of --timeit that failed.",
                  timing->wall.count + 1);
    }
    json_decref(ending.events);
    strv_release(&notes);
}

void profiling_time(struct building *building, const struct program_spec *first,
                    struct replay *replay)
{
    struct cell *cell = building->cell;
    const struct target *target = &building->target;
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
        time_once(building, &spec, &timing);
    }
    if (timing.wall.count) {
        timing_report(&timing, target->cpu ? NULL : gpu_name(cell, target), &view);
        running_show(cell, &view);
    }
    timing_release(&timing);
    strv_release(&env);
}
