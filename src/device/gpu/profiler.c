/* Has the driver load runtime/gpu/profile or runtime/gpu/sampler into a program. */
#include "device/gpu/profiler.h"

#include "base/files.h"
#include "compile/runtime_library.h"
#include "report/profile/profile_table.h"
#include "toolchain/nvidia_tools.h"

#include <stdlib.h>
#include <string.h>

/* If it is in none of the toolkit's folders, the dynamic loader may still know the name. */
static char *find_cupti(const struct toolkit *toolkit)
{
    char *name = xasprintf("libcupti.so.%d", toolkit->version / 1000);
    char *pattern = xasprintf("{extras/CUPTI/lib64,../cuda_cupti/lib}/%s", name);
    char *path = toolkit_find_library(toolkit, name);
    struct strv found = STRV_INIT;

    if (!path && toolkit->root)
        folder_glob(toolkit->root, pattern, &found);
    if (!path)
        path = xstrdup(found.count ? found.items[0] : name);
    strv_release(&found);
    free(pattern);
    free(name);
    return path;
}

enum tool_result gpu_profiler_add(const struct workspace *workspace, const struct machine *machine,
                                  enum profile_detail detail, struct strv *env,
                                  struct buf *messages)
{
    struct runtime_recipe recipe = {.part = detail == PROFILE_LINES ? RUNTIME_GPU_SAMPLER
                                                                    : RUNTIME_GPU_PROFILER};
    char *library;

    if (!machine->gpus.count)
        return TOOL_OK;
    if (!machine->compiler.path) {
        machine_compiler_problem(machine, messages);
        return TOOL_FAILED;
    }

    enum tool_result result =
        runtime_library(workspace, &machine->compiler, &recipe, &library, messages);
    char *cupti = find_cupti(&machine->toolkit);
    strv_pushf(env, "CUDA_INJECTION64_PATH=%s", library);
    strv_pushf(env, "JUPYTER_CUDA_CUPTI=%s", cupti);
    if (detail == PROFILE_LINES) {
        strv_pushf(env, "JUPYTER_CUDA_CUBINS=%s", workspace->scratch);
        strv_pushf(env, GPU_PERIOD_VARIABLE "=%d", GPU_USUAL_PERIOD);
    }
    free(cupti);
    free(library);
    return result;
}

const char *gpu_profiler_why_none(const struct target *target)
{
    return target->archs.gpu ? NULL
                             : "there is no GPU to measure. With --device cpu, --profile shows "
                               "launches, copies and slow memory accesses.";
}

const char *gpu_profiler_card_name(const struct target *target)
{
    const struct gpus *gpus = &target->machine->gpus;
    size_t index = target_gpu(target);

    return index < gpus->count ? gpus->items[index].name : "the host, with no GPU";
}

void gpu_profiler_report(const struct target *target, const struct profile *profile,
                         const json_t *events, struct view *view)
{
    (void)events;
    profile_table_with_times(profile, gpu_profiler_card_name(target), target->archs.gpu, view);
}

void gpu_profiler_report_times(const struct target *target, struct timing *timing,
                               struct view *view)
{
    timing_report(timing, gpu_profiler_card_name(target), view);
}

/* The driver keeps its counters for processes with CAP_SYS_ADMIN or CAP_PERFMON, unless told. */
bool gpu_profiler_may_read_counters(void)
{
    const unsigned long long enough = 1ULL << 21 | 1ULL << 38;
    struct buf driver = BUF_INIT, status = BUF_INIT;

    file_read("/proc/driver/nvidia/params", &driver);
    file_read("/proc/self/status", &status);

    const char *held = strstr(buf_text(&status), "CapEff:");
    bool may = !strstr(buf_text(&driver), "RmProfilingAdminOnly: 1") || !held ||
               (strtoull(held + strlen("CapEff:"), NULL, 16) & enough);
    buf_release(&status);
    buf_release(&driver);
    return may;
}

enum profiler_access gpu_profiler_can_use(const struct target *target, const char *name,
                                          struct error *why_not)
{
    if (!target->archs.gpu)
        return PROFILER_NEEDS_GPU;
    if (!nvidia_tools_require(&target->machine->toolkit, name, "--profiler", "Plain --profile",
                              why_not))
        return PROFILER_UNUSABLE;
    if (!text_equal(name, "ncu") || gpu_profiler_may_read_counters())
        return PROFILER_READY;
    error_set(why_not, "ncu lacks permission for the GPU's counters: " GPU_COUNTERS_ARE_KEPT
                       " Plain --profile needs none.");
    return PROFILER_UNUSABLE;
}
