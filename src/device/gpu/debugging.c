/*
 * cuda-gdb stops the whole GPU whenever any warp comes to a breakpoint. Looking for the chosen
 * thread then is much quicker than a condition, which it would evaluate in every thread.
 */
#include "device/gpu/debugging.h"

#include "debug/breakpoints.h"
#include "debug/mi.h"
#include "debug/stack.h"
#include "debug/steps.h"
#include "device/gpu/exceptions.h"
#include "toolchain/nvidia_tools.h"

#include <stdio.h>
#include <string.h>

char *gpu_debugging_find_gdb(const struct machine *machine, struct buf *missing)
{
    char *path = nvidia_tools_find(&machine->toolkit, "cuda-gdb");

    if (!path)
        nvidia_tools_explain_missing("cuda-gdb", missing);
    return path;
}

static struct jc_debug_index index_of(const json_t *focus)
{
    struct jc_debug_index index;

    stack_read_triple(json_get_text(focus, "threadIdx", ""), index.thread);
    stack_read_triple(json_get_text(focus, "blockIdx", ""), index.block);
    return index;
}

/* The result has the thread's "frame". NULL if the thread is not on the GPU now. */
static const json_t *focus_on(struct debuggee *debuggee, long launch, struct jc_debug_index index)
{
    const json_t *result =
        gdb_ask(debuggee->gdb, "-cuda-focus-switch kernel %ld block (%u,%u,%u) thread (%u,%u,%u)",
                launch, index.block[0], index.block[1], index.block[2], index.thread[0],
                index.thread[1], index.thread[2]);

    if (result) {
        debuggee->launch = launch;
        debuggee->stop.index = index;
    }
    return result;
}

static void read_stop(struct debuggee *debuggee)
{
    debuggee->stop.is_on_device = debuggee->stop.has_lanes = true;
    stack_read(debuggee);
}

/* A library's kernel has nothing to show. */
static enum sighting show(struct debuggee *debuggee, const char *reason)
{
    if (!json_array_size(debuggee->stop.frames))
        stack_read_own_thread(debuggee);
    debuggee->stop.reason = reason;
    return SIGHTING_SHOW;
}

static json_t *list_lanes(struct debuggee *debuggee)
{
    const json_t *table =
        json_object_get(gdb_ask(debuggee->gdb, "-cuda-info-lanes"), "InfoCudaLanesTable");

    return json_incref(json_object_get(table, "body"));
}

static bool is_active(const json_t *lane)
{
    return text_equal(json_get_text(lane, "state", ""), "active");
}

static int count_active_lanes(struct debuggee *debuggee)
{
    json_t *lanes = list_lanes(debuggee);
    int count = 0;

    for (size_t i = 0; i < json_array_size(lanes); i++)
        count += is_active(json_array_get(lanes, i));
    json_decref(lanes);
    return count;
}

/* The breakpoint that the thread in focus has stopped at, or 0. One that has diverged only waits.
 */
static long long breakpoint_of_focus(struct debuggee *debuggee)
{
    json_t *lanes = list_lanes(debuggee), *lane;
    bool has_stopped = false;
    size_t index;

    json_array_foreach(lanes, index, lane)
        has_stopped |= text_equal(json_get_text(lane, "current", ""), "*") && is_active(lane);
    json_decref(lanes);

    long long number =
        has_stopped ? breakpoints_at(debuggee, json_array_get(debuggee->stop.stack, 0), NULL) : 0;
    return breakpoints_cover(debuggee, number, stack_own_top(&debuggee->stop)) ? number : 0;
}

static enum sighting show_breakpoint(struct debuggee *debuggee, long long number)
{
    breakpoints_find(debuggee, number)->was_reached = true;
    return show(debuggee, breakpoints_reason(debuggee, number));
}

static void note_passer(struct debuggee *debuggee, const json_t *record)
{
    struct jc_debug_breakpoint *entry = breakpoints_find(debuggee, mi_number(record, "bkptno"));

    if (!entry || entry->was_passed)
        return;
    entry->was_passed = true;
    entry->passer = debuggee->stop.index;
    stack_read_triple(gdb_evaluate(debuggee->gdb, "blockDim"), entry->sizes.thread);
    stack_read_triple(gdb_evaluate(debuggee->gdb, "gridDim"), entry->sizes.block);
    read_stop(debuggee);
    snprintf(entry->kernel, sizeof entry->kernel, "%s", gpu_exceptions_kernel(&debuggee->stop));
}

/* A step that the host had under way goes on once the host is back in that function. */
static void await_host(struct debuggee *debuggee)
{
    debuggee->stop.is_on_device = false;
    gdb_ask(debuggee->gdb, "-thread-select %ld", debuggee->step.host_thread);
    stack_read(debuggee);

    int level =
        stack_depth(&debuggee->stop) - debuggee->step.depth + (debuggee->step.kind == JC_STEP_OUT);
    const json_t *frame = json_array_get(debuggee->stop.stack, level > 0 ? (size_t)level : 0);
    if (frame)
        gdb_ask(debuggee->gdb, "-break-insert -t *%s", json_get_text(frame, "addr", "0"));
}

/* With the focus where it was, cuda-gdb takes all the warps that have stopped past the breakpoint.
 */
static enum sighting pass(struct debuggee *debuggee, const json_t *record)
{
    const json_t *focus = json_object_get(record, "CudaFocus");

    if (debuggee->step.kind)
        await_host(debuggee);
    if (focus_on(debuggee, (long)mi_number(focus, "kernel"), index_of(focus)))
        note_passer(debuggee, record);
    return SIGHTING_PASS;
}

/* Stepping one warp may let others run, and then the stop can be any of theirs. */
static bool follow_step(struct debuggee *debuggee)
{
    if (!debuggee->step.is_on_device)
        return false;
    if (focus_on(debuggee, debuggee->step.launch, debuggee->step.index))
        return true;
    steps_end(debuggee);
    return false;
}

static enum sighting examine(struct debuggee *debuggee, const json_t *record)
{
    const json_t *focus = json_object_get(record, "CudaFocus");
    long launch = (long)mi_number(focus, "kernel");
    struct jc_debug_index stopped = index_of(focus);
    bool is_hit = mi_number(record, "bkptno") != 0;

    if (!focus) {
        /* The host has gone on by itself. A breakpoint of its own ends a step on the device. */
        if (is_hit || debuggee->is_pausing || !follow_step(debuggee))
            return SIGHTING_HOST;
        read_stop(debuggee);
        return SIGHTING_STEP;
    }
    debuggee->launch = launch;
    debuggee->stop.index = stopped;
    if (gpu_exceptions_include(record)) {
        read_stop(debuggee);
        gpu_exceptions_report(debuggee, record, count_active_lanes(debuggee));
        return show(debuggee, "exception");
    }

    bool is_stepping = follow_step(debuggee);
    bool is_there = is_stepping || focus_on(debuggee, launch, debuggee->run.chosen);
    if (is_there || debuggee->is_pausing)
        read_stop(debuggee);
    if (debuggee->is_pausing)
        return show(debuggee, "pause");

    long long number = is_there && is_hit ? breakpoint_of_focus(debuggee) : 0;
    debuggee->stop.ends_line =
        is_stepping && text_equal(json_get_text(record, "reason", ""), "end-stepping-range") &&
        memcmp(&stopped, &debuggee->step.index, sizeof stopped) == 0;
    if (number &&
        !(is_stepping && place_equal(stack_own_top(&debuggee->stop), debuggee->step.from)))
        return show_breakpoint(debuggee, number);
    return is_stepping ? SIGHTING_STEP : pass(debuggee, record);
}

/* cuda-gdb's own step into a launch runs on to the program's end. */
static enum jc_debug_step begin_step(struct debuggee *debuggee, enum jc_debug_step step)
{
    struct strv kernels = STRV_INIT;

    if (step == JC_STEP_IN)
        stack_list_launched(debuggee, &kernels);
    for (size_t i = 0; i < kernels.count; i++)
        breakpoints_add_for_step(debuggee, kernels.items[i]);
    step = kernels.count ? JC_STEP_OVER : step;
    strv_release(&kernels);
    return step;
}

/* A lane that has diverged may be in other calls, so the frame is counted from the kernel's. */
static void read_lane(struct debuggee *debuggee, const json_t *frame, const char *name,
                      struct lane *lane)
{
    const json_t *stack = json_object_get(gdb_ask(debuggee->gdb, "-stack-list-frames"), "stack");
    long long level = json_get_integer(frame, "level", 0) + (long long)json_array_size(stack) -
                      (long long)json_array_size(debuggee->stop.stack);
    const json_t *theirs = level >= 0 ? json_array_get(stack, (size_t)level) : NULL;

    lane->line = (int)mi_number(theirs ? theirs : json_array_get(stack, 0), "line");
    if (text_equal(json_get_text(theirs, "func", NULL), json_get_text(frame, "function", "")) &&
        gdb_ask(debuggee->gdb, "-stack-select-frame %lld", level))
        xreplace(&lane->value, gdb_evaluate(debuggee->gdb, "%s", name));
}

static void read_lanes(struct debuggee *debuggee, const json_t *frame, const char *name,
                       struct lane lanes[JC_DEBUG_LANES])
{
    json_t *rows = list_lanes(debuggee), *row;
    long long here = mi_number(json_array_get(debuggee->stop.stack, 0), "addr");
    unsigned sizes[3], *own = debuggee->stop.index.thread;
    size_t index;

    stack_read_triple(gdb_evaluate(debuggee->gdb, "blockDim"), sizes);

    unsigned first =
        ((own[2] * sizes[1] + own[1]) * sizes[0] + own[0]) / JC_DEBUG_LANES * JC_DEBUG_LANES;
    for (unsigned i = 0; i < JC_DEBUG_LANES && first + i < sizes[0] * sizes[1] * sizes[2]; i++)
        lanes[i].state = JC_LANE_ENDED;
    json_array_foreach(rows, index, row) {
        size_t number = (size_t)mi_number(row, "lane") % JC_DEBUG_LANES;

        if (!gdb_ask(debuggee->gdb, "-cuda-focus-switch lane %zu", number))
            continue;
        lanes[number].state =
            mi_number(row, "physical_pc") == here ? JC_LANE_HERE : JC_LANE_ELSEWHERE;
        read_lane(debuggee, frame, name, &lanes[number]);
    }
    json_decref(rows);
    focus_on(debuggee, debuggee->launch, debuggee->stop.index);
    gdb_ask(debuggee->gdb, "-stack-select-frame %lld", json_get_integer(frame, "level", 0));
}

/* For each failed call, cuda-gdb would stop the host, and with it lose a warp's breakpoint. */
static const char *const settings[] = {"-gdb-set cuda api_failures hide",
                                       "-gdb-set cuda driver_logs off", NULL};

const struct thread_control gpu_debugging_threads = {examine, begin_step, read_lanes, "@global",
                                                     settings};
