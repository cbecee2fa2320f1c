/* The GPU's table. What runs inside its programs is runtime/gpu. */
#include "device/gpu/gpu.h"

#include "device/gpu/debugging.h"
#include "device/gpu/hotspots.h"
#include "device/gpu/nvcc.h"
#include "device/gpu/nvrtc.h"
#include "device/gpu/profiler.h"
#include "device/gpu/sanitizer.h"
#include "device/gpu/staged/staged.h"
#include "runtime/common/event_kinds.h"
#include "toolchain/visible_gpus.h"

#include <stdlib.h>

static void describe(const struct target *target, struct buf *out)
{
    buf_addf(out, "GPU %zu", target_gpu(target));
    if (target->reason.message[0])
        buf_addf(out, ", although %s", target->reason.message);
}

static bool can_build(const struct machine *machine, struct buf *why_not)
{
    if (!machine->toolkit.nvcc)
        buf_addf(why_not,
                 "A build for the GPU needs nvcc, and %s. Install the CUDA toolkit, set "
                 "JUPYTER_CUDA_NVCC to its nvcc, or use --device cpu.\n",
                 machine->toolkit.why_not);
    return machine->toolkit.nvcc;
}

static void build(const struct build_job *job, struct build_result *result)
{
    if (!staged_finish(staged_start(job), result))
        result->status = nvcc_build(job->workspace, job->machine, job->spec, &result->messages);
}

static bool links_driver(const struct flags *flags)
{
    for (size_t i = 0; i < flags->count; i++)
        if (flag_is(&flags->items[i], "l") && text_equal(flags->items[i].value, "cuda"))
            return true;
    return false;
}

static void foresee(const struct target *target, const struct flags *flags,
                    struct obstacles *obstacles)
{
    const struct machine *machine = target->machine;
    int driver = machine->gpus.driver_version;
    struct error why_not;

    if (!driver)
        error_set(&obstacles->no_hardware,
                  "there is no driver for a GPU on %s. --device cpu runs without one",
                  machine_title(machine));
    else if (target->reason.message[0])
        error_set(&obstacles->no_hardware, "%.1900s. %%device has the details",
                  target->reason.message);
    if (!driver && links_driver(flags))
        error_set(&obstacles->fatal,
                  "This program calls the driver API, but there is no driver on %s.",
                  machine_title(machine));
    if (target->archs.gpu &&
        !arch_runs(&target->archs, flags, driver >= machine->toolkit.version, &why_not))
        obstacles->wrong_arch = why_not;
}

static void plan_run(const struct target *target, const struct build_spec *spec,
                     const struct source_scan *scan, struct run_plan *plan)
{
    (void)scan;
    if (spec->checks != CHECKS_DEFAULT)
        strv_push(&plan->env, JC_NO_GUARDS_VARIABLE "=1");
    if (target->gpu_index >= 0 && target->machine->runs_elsewhere)
        strv_pushf(&plan->env, VISIBLE_GPUS_LATER_VARIABLE "=%d", target->gpu_index);
    else if (target->gpu_index >= 0)
        visible_gpus_keep_only(target->gpu_index, &plan->env);
}

/* A library that the user has put in the way would take the loader for the program. */
static bool may_load(void)
{
    return !getenv("LD_PRELOAD") && !getenv("CUDA_INJECTION64_PATH");
}

/* A context on a card that the program will not choose would only be in somebody's way. */
static bool wants_context(const struct target *target, const struct source_scan *scan)
{
    return target->archs.gpu && scan->mentions_device &&
           (!scan->chooses_device || target->gpu_index >= 0 || target->machine->gpus.count == 1);
}

/* From CUDA 13 on, a kernel is otherwise hidden from other modules. */
static void add_live_flags(const struct target *target, struct flags *added)
{
    if (target->machine->toolkit.version >= 13000)
        flags_add(added, "device-entity-has-hidden-visibility", "false");
}

const struct device gpu_device = {
    .name = "gpu",
    .title = "a GPU",
    .describe = describe,
    .builds_with_nvcc = true,
    .object_marks = (const char *const[]){".nv_fatbin", "__nv_relfatbin", NULL},
    .can_build = can_build,
    .build = build,
    .foresee = foresee,
    .plan_run = plan_run,
    .may_load = may_load,
    .wants_context = wants_context,
    .add_live_flags = add_live_flags,
    .link_live_program = nvcc_link_live_program,
    .loads_into_python = true,
    .build_kernels = nvrtc_build,
    .add_check_flags = sanitizer_add_flags,
    .can_check = sanitizer_can_check,
    .run_checked = sanitizer_run,
    .check_further = sanitizer_run_further,
    .add_profiler = gpu_profiler_add,
    .why_no_profile = gpu_profiler_why_none,
    .report_profile = gpu_profiler_report,
    .report_times = gpu_profiler_report_times,
    .prepare_hotspots = gpu_hotspots_prepare,
    .report_hotspots = gpu_hotspots_report,
    .can_use_profiler = gpu_profiler_can_use,
    .find_debugger = gpu_debugging_find_gdb,
    .thread_control = &gpu_debugging_threads,
};
