/* Gets a fair number of samples, and has nvdisasm say which line each instruction is from. */
#include "device/gpu/hotspots.h"

#include "base/files.h"
#include "compile/nvcc_command.h"
#include "device/gpu/profiler.h"
#include "events/demangle.h"
#include "report/code/listing.h"
#include "report/profile/stalls.h"
#include "toolchain/nvidia_tools.h"

#include <stdlib.h>
#include <unistd.h>

/* A step of the period makes 16 times fewer samples, or more. */
enum { PERIOD_STEP = 4, LONGEST_PERIOD = 23, TOO_FEW_SAMPLES = 1000 };

#define FORBIDDEN                                                                                  \
    "--hotspots needs the GPU's counters, and " GPU_COUNTERS_ARE_KEPT                              \
    " Without them, --device cpu --hotspots gives estimates, and nb_bench and --profile give "     \
    "times."

bool gpu_hotspots_prepare(const struct target *target, const struct flags *given,
                          enum check_level checks, struct flags *added, struct error *why_not)
{
    if (!target->archs.gpu)
        return error_set(why_not, "--hotspots samples a GPU, and there is none. With --device cpu "
                                  "it gives estimates.");
    if (checks == CHECKS_ALL)
        return error_set(why_not, "On a GPU, --hotspots and --check each need a run of their own.");
    if (!gpu_profiler_may_read_counters())
        return error_set(why_not, FORBIDDEN);
    nvcc_command_add_line_info(given, added);
    return nvidia_tools_require(&target->machine->toolkit, "nvdisasm", "--hotspots",
                                "--device cpu --hotspots", why_not);
}

static const json_t *find_with(const json_t *events, enum jc_event_kind kind, const char *flag)
{
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);

        if (event_is(event, kind) && (!flag || json_get_bool(event, flag, false)))
            return event;
    }
    return NULL;
}

static bool has_overflowed(const json_t *events)
{
    return find_with(events, JC_EVENT_PROFILE_END, "overflowed");
}

/* Replaces `*events`, unless the run comes to nothing. */
static bool run_with_period(struct hotspot_run *run, int period, json_t **events)
{
    char *variable = xasprintf(GPU_PERIOD_VARIABLE "=%d", period);
    json_t *again = run->run_again ? run->run_again(run, variable) : NULL;

    free(variable);
    if (!stalls_count(again)) {
        json_decref(again);
        return false;
    }
    json_decref(*events);
    *events = again;
    return true;
}

/* How long the kernels take is known only once they have run. Returns a new reference. */
static json_t *events_with_suited_period(struct hotspot_run *run)
{
    json_t *events = json_incref(run->events);
    int period = GPU_USUAL_PERIOD;

    if (find_with(events, JC_EVENT_PROFILE_END, NULL) && stalls_count(events) < TOO_FEW_SAMPLES)
        run_with_period(run, period - PERIOD_STEP, &events);
    while (has_overflowed(events) && period < LONGEST_PERIOD &&
           run_with_period(run, period += PERIOD_STEP, &events))
        continue;
    return events;
}

/* Returns a new array of its functions, which is empty if it cannot be read. */
static json_t *disassemble(const struct target *target, struct hotspot_run *run, const char *cubin)
{
    char *path = path_join(run->folder, path_name(cubin));
    json_t *functions = json_array();
    struct tool tool = {0};

    nvidia_tools_disassembly_command(&target->machine->toolkit, path, &tool.argv);
    if (tool_run(run->loop, &tool) == TOOL_OK)
        listing_read_sass(buf_text(&tool.output), run->annotate, run->context, functions);
    unlink(path);
    tool_release(&tool);
    free(path);
    return functions;
}

static void add_view(const struct target *target, struct hotspot_run *run, const json_t *events,
                     struct view *view)
{
    json_t *listings = json_object(), *sampled = json_array();

    for (size_t i = 0; i < json_array_size(events); i++) {
        json_t *event = json_array_get(events, i);
        const char *cubin = json_get_text(event, "cubin", NULL);

        if (!event_is(event, JC_EVENT_PROFILE_STALLS))
            continue;
        json_object_set(event, "name", json_object_get(event, "kernel"));
        json_array_append(sampled, event);
        if (cubin && !json_object_get(listings, cubin))
            json_object_set_new(listings, cubin, disassemble(target, run, cubin));
    }
    demangle_members(run->loop, sampled, "name");
    stalls_report(sampled, listings, gpu_profiler_card_name(target), &run->reader, view);
    if (has_overflowed(events))
        view_remark(view, "The kernels ran for longer than the GPU had room for samples, so their "
                          "later work is missing. A cell with less work, or with a main, has all.");
    json_decref(sampled);
    json_decref(listings);
}

void gpu_hotspots_report(const struct target *target, struct hotspot_run *run, struct view *view)
{
    const json_t *failure = find_with(run->events, JC_EVENT_PROFILE_FAILED, NULL);

    if (json_get_bool(failure, "forbidden", false)) {
        error_set(&run->why_none, FORBIDDEN);
        return;
    }
    if (failure) {
        error_set(&run->why_none,
                  "there are no samples, because CUPTI did not start: %.500s. It comes with the "
                  "CUDA toolkit, and in pip's nvidia-cuda-cupti.",
                  json_get_text(failure, "text", ""));
        return;
    }

    json_t *events = events_with_suited_period(run);
    if (stalls_count(events))
        add_view(target, run, events, view);
    else if (find_with(events, JC_EVENT_PROFILE_END, NULL))
        error_set(&run->why_none, "there are no samples: no kernel ran for long enough, or another "
                                  "program was sampling this GPU, which only one at a time can.");
    json_decref(events);
}
