/* Fits the options for views to the device, and refuses early what cannot work. */
#include "notebook/modes/nsight.h"

#include "base/files.h"
#include "device/gpu/profiler.h"

#include <stdlib.h>
#include <string.h>

static bool has_gpu(const struct cell_build *build)
{
    return !build->target.cpu && build->target.archs.gpu;
}

static char *find_tool(const struct cell_build *build, const char *name)
{
    return nvidia_tools_find(&build->cell->notebook->machine.toolkit, name);
}

static bool has_tool(const struct cell_build *build, const char *name)
{
    char *path = find_tool(build, name);
    bool found = path != NULL;

    free(path);
    return found;
}

static bool require_tool(const struct cell_build *build, const char *option, const char *name,
                         const char *instead, struct error *err)
{
    struct buf missing = BUF_INIT;

    if (has_tool(build, name))
        return true;
    nvidia_tools_explain_missing(name, &missing);
    error_set(err, "%s needs %s %s does without it.", option, missing.data, instead);
    buf_release(&missing);
    return false;
}

/* The driver keeps its counters for processes with CAP_SYS_ADMIN or CAP_PERFMON, unless told. */
static bool may_read_counters(void)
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

bool viewing_uses_sanitizer(const struct cell_build *build)
{
    return has_gpu(build) && build->options->checks == CHECKS_ALL;
}

/* Notebooks that were written for the nvcc4jupyter plugin pass -p arguments meant for ncu. */
const char *viewing_profiler(const struct cell_build *build)
{
    const struct options *options = build->options;

    if (!options->profile || !has_gpu(build))
        return NULL;
    if (options->profiler)
        return options->profiler;
    return options->profiler_arguments.count && has_tool(build, "ncu") && may_read_counters()
               ? "ncu"
               : NULL;
}

void viewing_add_profiler_command(const struct cell_build *build, struct strv *argv)
{
    const struct strv *own = &build->options->profiler_arguments;
    const char *profiler = viewing_profiler(build);

    strv_take(argv, find_tool(build, profiler));
    if (text_equal(profiler, "nsys") && !own->count) {
        strv_push_all(argv, "profile", "--stats=true", NULL);
        strv_pushf(argv, "--output=%s/report", build->folder);
    } else if (text_equal(profiler, "nsys") && own->items[0][0] == '-') {
        strv_push(argv, "profile");
    }
    strv_extend(argv, own);
}

static bool can_list_code(const struct cell_build *build, struct error *err)
{
    const struct options *options = build->options;
    const struct toolkit *toolkit = &build->cell->notebook->machine.toolkit;
    const char *option = options->ptx ? "--ptx" : options->sass ? "--sass" : "--resources";

    if (!toolkit->nvcc && (options->ptx || options->sass || options->resources))
        return error_set(err,
                         "%s shows what nvcc makes, and %s. It needs the CUDA toolkit, but no GPU.",
                         option, toolkit->why_not);
    return !options->sass || require_tool(build, "--sass", "nvdisasm", "--ptx", err);
}

static bool can_check(const struct cell_build *build, struct error *err)
{
    if (build->options->profile || build->options->timeit)
        return error_set(err, "On a GPU, --check cannot go with --profile or --timeit: the driver "
                              "serves one tool at a time.");
    return require_tool(build, "On a GPU, --check", "compute-sanitizer", "--device cpu --check",
                        err);
}

static bool can_profile(const struct cell_build *build, const char *profiler, struct error *err)
{
    if (!require_tool(build, "--profiler", profiler, "Plain --profile", err))
        return false;
    if (text_equal(profiler, "ncu") && !may_read_counters())
        return error_set(err, "ncu lacks permission: this driver lets only administrators read the "
                              "GPU's counters. One can lift that with the module option "
                              "NVreg_RestrictProfilingToAdminUsers=0. Plain --profile needs none.");
    return true;
}

bool viewing_prepare(struct cell_build *build, struct error *err)
{
    const char *profiler = viewing_profiler(build);
    bool sanitizes = viewing_uses_sanitizer(build);

    if ((sanitizes || profiler) && !flags_find(&build->flags, "G"))
        flags_add(&build->flags, "lineinfo", NULL);
    if (build->target.cpu && build->options->profile)
        flags_add(&build->flags, "Xcompiler", VIEWING_WHOLE_ACCESSES);
    if (!can_list_code(build, err))
        return false;
    return build->options->compile_only || ((!sanitizes || can_check(build, err)) &&
                                            (!profiler || can_profile(build, profiler, err)));
}

void viewing_note_limits(const struct cell_build *build)
{
    const struct options *options = build->options;
    struct cell *cell = build->cell;
    bool wants_other = options->profiler || options->profiler_arguments.count;

    if (options->checks == CHECKS_ALL && !build->target.cpu && !has_gpu(build))
        cell_note(cell, "there is no GPU to check on. --device cpu --check needs none.");
    if (options->profile && wants_other && !viewing_profiler(build))
        cell_note(cell, "%s %s, so --profile uses its own profiler.",
                  options->profiler ? options->profiler : "ncu",
                  has_gpu(build) ? "is missing or lacks permission" : "needs a GPU");
    if (options->profile && build->target.cpu && options->checks == CHECKS_OFF)
        cell_note(cell, "with --no-check, the profile cannot see memory accesses.");
}
