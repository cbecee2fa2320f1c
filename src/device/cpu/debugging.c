/* Within kernels, runtime/cpu/debug chooses the thread and takes the steps; gdb only looks. */
#include "device/cpu/debugging.h"

#include "base/files.h"
#include "debug/breakpoints.h"
#include "debug/mi.h"
#include "debug/problems.h"
#include "debug/stack.h"

#include <stdlib.h>

char *cpu_debugging_find_gdb(const struct machine *machine, struct buf *missing)
{
    char *path = path_find_program("gdb");

    (void)machine;
    if (!path)
        buf_adds(missing, "gdb, which is not on PATH. Install it with `sudo apt install gdb` or "
                          "`conda install -c conda-forge gdb`.");
    return path;
}

void cpu_debugging_add_flags(struct flags *added)
{
    flags_add(added, "D", "JC_STEP_STATEMENTS");
}

/* gdb cannot follow a step of the host's from a kernel's stack, so it takes over again afterwards.
 */
static enum sighting pass(struct debuggee *debuggee)
{
    debuggee->page->wants_launch_end = debuggee->step.kind != JC_STEP_NONE;
    return SIGHTING_PASS;
}

static enum sighting examine_runtimes_stop(struct debuggee *debuggee)
{
    static const char *const reasons[] = {"breakpoint", "step", "pause"};
    const struct jc_debug_stop *told = &debuggee->page->stop;
    struct stop *stop = &debuggee->stop;
    enum jc_debug_cause cause = told->cause;

    stop->index = told->index;
    stop->has_lanes = stop->is_on_device;
    if (cause < COUNT_OF(reasons)) {
        json_object_set_new(json_array_get(stop->frames, 0), "line", json_integer(told->line));
        stop->reason = reasons[cause];
        return SIGHTING_SHOW;
    }
    if (cause == JC_STOP_FAULT) {
        buf_addf(&stop->problem, "The kernel fails: %.*s.", (int)sizeof told->text, told->text);
    } else if (!problems_describe(debuggee, JC_EVENT_CHECK)) {
        return stop->is_on_device ? pass(debuggee) : SIGHTING_HOST;
    }
    stop->reason = "exception";
    return SIGHTING_SHOW;
}

/* Every thread would come to it. */
static void disable_breakpoint_here(struct debuggee *debuggee, const json_t *record)
{
    struct buf location = BUF_INIT;

    if (mi_number(record, "bkptno") &&
        breakpoints_at(debuggee, json_object_get(record, "frame"), &location))
        gdb_ask(debuggee->gdb, "-break-disable %s", location.data);
    buf_release(&location);
}

static enum sighting examine(struct debuggee *debuggee, const json_t *record)
{
    const struct jc_debug_stop *told = &debuggee->page->stop;
    struct stop *stop = &debuggee->stop;
    bool is_in_stop = stack_is_in_stop_function(record),
         is_runtimes = is_in_stop && !told->was_seen;

    stop->is_on_device = true;
    stack_read(debuggee);
    stop->is_on_device = (is_in_stop && told->is_in_kernel) || stack_has(stop, "jc_fiber_main");
    if (!stop->is_on_device)
        stack_read(debuggee);
    if (is_runtimes && (told->cause == JC_STOP_CRASH || told->cause == JC_STOP_LAUNCH_END))
        return SIGHTING_HOST;
    if (is_runtimes)
        return examine_runtimes_stop(debuggee);
    if (stop->is_on_device ||
        !breakpoints_cover(debuggee, mi_number(record, "bkptno"), stack_own_top(stop)))
        disable_breakpoint_here(debuggee, record);
    if (!stop->is_on_device)
        return SIGHTING_HOST;
    if (!debuggee->is_pausing)
        return pass(debuggee);
    stack_read_triple(gdb_evaluate(debuggee->gdb, "threadIdx"), stop->index.thread);
    stack_read_triple(gdb_evaluate(debuggee->gdb, "blockIdx"), stop->index.block);
    stop->reason = "pause";
    return SIGHTING_SHOW;
}

static enum jc_debug_step begin_step(struct debuggee *debuggee, enum jc_debug_step step)
{
    const struct stop *stop = &debuggee->stop;
    struct strv kernels = STRV_INIT;

    if (stop->is_on_device || step == JC_STEP_IN)
        debuggee->page->step = step;
    /* From the host, a step in may lead into a launch, where gdb loses it. */
    debuggee->page->wants_launch_end = !stop->is_on_device && step == JC_STEP_IN;
    /* The runtime knows nothing of a thread that gdb has paused, in a library's code. */
    debuggee->page->wants_pause = stop->is_on_device && !stack_has(stop, JC_DEBUG_STOP_FUNCTION);
    /* A launch that fails has no end at which to come back. */
    if (step == JC_STEP_IN)
        stack_list_launched(debuggee, &kernels);
    step = kernels.count ? JC_STEP_OVER : step;
    strv_release(&kernels);
    return stop->is_on_device ? JC_STEP_NONE : step;
}

static unsigned long long evaluate_address(struct gdb *gdb, const char *expression)
{
    const char *value = gdb_evaluate(gdb, "(unsigned long)%s", expression);

    return value ? strtoull(value, NULL, 10) : 0;
}

static void read_lanes(struct debuggee *debuggee, const json_t *frame, const char *name,
                       struct lane lanes[JC_DEBUG_LANES])
{
    char *place = xasprintf("&%s", name);
    unsigned long long base = evaluate_address(debuggee->gdb, "$fp");
    unsigned long long address = evaluate_address(debuggee->gdb, place);
    /* What lies elsewhere, as a static does, has no counterpart on another lane's stack. */
    bool is_own = address - debuggee->page->stop.stack_bottom < debuggee->page->stop.stack_size;

    (void)frame;
    for (int i = 0; i < JC_DEBUG_LANES; i++) {
        struct jc_debug_lane lane = debuggee->page->stop.lanes[i];
        const char *value = NULL;

        if (lane.state >= JC_LANE_ELSEWHERE && base >= lane.common_frame &&
            (is_own || !lane.distance))
            value = gdb_evaluate(debuggee->gdb, "*(typeof(%s))((char *)%s + %lld)", place, place,
                                 (long long)lane.distance);
        lanes[i] = (struct lane){lane.state, (int)lane.line, value ? xstrdup(value) : NULL};
    }
    free(place);
}

const struct thread_control cpu_debugging_threads = {examine, begin_step, .read_lanes = read_lanes};
