/* The CPU device's table. What runs inside its programs is runtime/cpu. */
#include "device/cpu/cpu.h"

#include "device/cpu/build.h"
#include "device/cpu/debugging.h"
#include "device/cpu/libraries.h"
#include "device/cpu/link.h"
#include "events/demangle.h"
#include "report/profile/accesses.h"
#include "report/profile/counted_lines.h"
#include "report/profile/profile_table.h"

#include <stdlib.h>

static void describe(const struct target *target, struct buf *out)
{
    buf_adds(out, cpu_device.title);
    if (target->reason.message[0])
        buf_addf(out, ", because %s", target->reason.message);
}

/* A home folder may be shared between machines, and programs are built for this one. */
static void add_cache_key(struct buf *key)
{
    libraries_describe(key);
#if defined(__x86_64__)
    buf_addf(key, "fma %d\n", !!__builtin_cpu_supports("fma"));
#endif
}

static void build(const struct build_job *job, struct build_result *result)
{
    result->status = cpu_build(job->workspace, job->spec, job->precompiled, &result->messages);
}

static void plan_run(const struct target *target, const struct build_spec *spec,
                     const struct source_scan *scan, struct run_plan *plan)
{
    (void)target;
    if (spec->checks != CHECKS_OFF && scan->has_kernels)
        plan->slow_note = "the CPU device is checking every memory access, which takes time. "
                          "%%cu --no-check runs at full speed.";
}

static enum tool_result link_live_program(const struct build_job *job, const char *output,
                                          struct buf *messages)
{
    return cpu_link_live_program(job->workspace, job->spec, output, messages);
}

/* Otherwise g++ splits the load of a float4 into four, which a profile would call uncoalesced. */
static void add_profile_flags(struct flags *added)
{
    flags_add(added, "Xcompiler", "-fno-tree-sra");
}

static enum tool_result add_profiler(const struct workspace *workspace,
                                     const struct machine *machine, enum profile_detail detail,
                                     struct strv *env, struct buf *messages)
{
    static const char *const words[] = {
        [PROFILE_TIMES] = "times", [PROFILE_ACCESSES] = "accesses", [PROFILE_LINES] = "lines"};

    (void)workspace, (void)machine, (void)messages;
    strv_pushf(env, "JUPYTER_CUDA_PROFILE=%s", words[detail]);
    return TOOL_OK;
}

static void report_profile(const struct target *target, const struct profile *profile,
                           const json_t *events, struct view *view)
{
    (void)target;
    profile_table_of_counts(profile, view);
    accesses_report(events, view);
}

static void report_times(const struct target *target, struct timing *timing, struct view *view)
{
    (void)target;
    timing_report(timing, NULL, view);
}

static bool prepare_hotspots(const struct target *target, const struct flags *given,
                             enum check_level checks, struct flags *added, struct error *why_not)
{
    (void)target, (void)given, (void)checks, (void)why_not;
    add_profile_flags(added);
    flags_add(added, "D", "JC_COUNT_STATEMENTS");
    return true;
}

static void explain_no_lines(struct hotspot_run *run)
{
    struct profile profile = profile_read(run->events);

    for (size_t i = 0; i < profile.row_count; i++)
        if (profile.rows[i].is_kernel)
            error_set(&run->why_none, "there are no hot spots, because the kernels ran no "
                                      "statement of your own code.");
    profile_release(&profile);
}

static void report_hotspots(const struct target *target, struct hotspot_run *run, struct view *view)
{
    (void)target;
    demangle_members(run->loop, run->events, "kernel");

    struct line_counts counts = line_counts_read(run->events, run->annotate, run->context);
    if (counts.kernel_count)
        counted_lines_report(&counts, run->events, &run->reader, view);
    else
        explain_no_lines(run);
    line_counts_release(&counts);
}

static enum profiler_access can_use_profiler(const struct target *target, const char *name,
                                             struct error *why_not)
{
    (void)target, (void)name, (void)why_not;
    return PROFILER_NEEDS_GPU;
}

const struct device cpu_device = {
    .name = "cpu",
    .title = "the CPU device",
    .caveat = "Its timings say nothing about a GPU.",
    .describe = describe,
    .describe_needs = libraries_describe,
    .object_marks = (const char *const[]){"jupyter-cuda CPU device object", NULL},
    .why_not_compiler = cpu_build_why_not_compiler,
    .add_cache_key = add_cache_key,
    .build = build,
    .shares_cores = true,
    .plan_run = plan_run,
    .link_live_program = link_live_program,
    .add_profile_flags = add_profile_flags,
    .unchecked_profile_note = "with --no-check, the profile cannot see memory accesses.",
    .add_profiler = add_profiler,
    .report_profile = report_profile,
    .report_times = report_times,
    .prepare_hotspots = prepare_hotspots,
    .report_hotspots = report_hotspots,
    .can_use_profiler = can_use_profiler,
    .find_debugger = cpu_debugging_find_gdb,
    .add_debug_flags = cpu_debugging_add_flags,
    .thread_control = &cpu_debugging_threads,
};
