/* Fits the options for views to the device, and refuses early what cannot work. */
#include "notebook/viewing.h"

#include "base/files.h"
#include "build/profiler.h"

#include <stdlib.h>
#include <string.h>

static bool has_gpu(const struct building *building)
{
    return !building->target.cpu && building->target.archs.gpu;
}

static char *find_tool(const struct building *building, const char *name)
{
    return profiler_find_tool(&building->cell->notebook->machine.toolkit, name);
}

static bool has_tool(const struct building *building, const char *name)
{
    char *path = find_tool(building, name);
    bool found = path != NULL;

    free(path);
    return found;
}

static bool require_tool(const struct building *building, const char *option, const char *name,
                         const char *instead, struct error *err)
{
    struct buf missing = BUF_INIT;

    if (has_tool(building, name))
        return true;
    profiler_explain_missing(name, &missing);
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

bool viewing_uses_sanitizer(const struct building *building)
{
    return has_gpu(building) && building->options->checks == CHECKS_ALL;
}

/* Notebooks that were written for the nvcc4jupyter plugin pass -p arguments meant for ncu. */
const char *viewing_profiler(const struct building *building)
{
    const struct options *options = building->options;

    if (!options->profile || !has_gpu(building))
        return NULL;
    if (options->profiler)
        return options->profiler;
    return options->profiler_arguments.count && has_tool(building, "ncu") && may_read_counters()
               ? "ncu"
               : NULL;
}

void viewing_add_profiler_command(const struct building *building, struct strv *argv)
{
    const struct strv *own = &building->options->profiler_arguments;
    const char *profiler = viewing_profiler(building);

    strv_take(argv, find_tool(building, profiler));
    if (text_equal(profiler, "nsys") && !own->count) {
        strv_push_all(argv, "profile", "--stats=true", NULL);
        strv_pushf(argv, "--output=%s/report", building->folder);
    } else if (text_equal(profiler, "nsys") && own->items[0][0] == '-') {
        strv_push(argv, "profile");
    }
    strv_extend(argv, own);
}

static bool can_list_code(const struct building *building, struct error *err)
{
    const struct options *options = building->options;
    const struct toolkit *toolkit = &building->cell->notebook->machine.toolkit;
    const char *option = options->ptx ? "--ptx" : options->sass ? "--sass" : "--resources";

    if (!toolkit->nvcc && (options->ptx || options->sass || options->resources))
        return error_set(err,
                         "%s shows what nvcc makes, and %s. It needs the CUDA toolkit, but no GPU.",
                         option, toolkit->why_not);
    return !options->sass || require_tool(building, "--sass", "nvdisasm", "--ptx", err);
}

static bool can_check(const struct building *building, struct error *err)
{
    if (building->options->profile || building->options->timeit)
        return error_set(err, "On a GPU, --check cannot go with --profile or --timeit: the driver "
                              "serves one tool at a time.");
    return require_tool(building, "On a GPU, --check", "compute-sanitizer", "--device cpu --check",
                        err);
}

static bool can_profile(const struct building *building, const char *profiler, struct error *err)
{
    if (!require_tool(building, "--profiler", profiler, "Plain --profile", err))
        return false;
    if (text_equal(profiler, "ncu") && !may_read_counters())
        return error_set(err, "ncu lacks permission: this driver lets only administrators read the "
                              "GPU's counters. One can lift that with the module option "
                              "NVreg_RestrictProfilingToAdminUsers=0. Plain --profile needs none.");
    return true;
}

bool viewing_prepare(struct building *building, struct error *err)
{
    const char *profiler = viewing_profiler(building);
    bool sanitizes = viewing_uses_sanitizer(building);

    if ((sanitizes || profiler) && !flags_find(&building->flags, "G"))
        flags_add(&building->flags, "lineinfo", NULL);
    if (building->target.cpu && building->options->profile)
        flags_add(&building->flags, "Xcompiler", VIEWING_WHOLE_ACCESSES);
    if (!can_list_code(building, err))
        return false;
    return building->options->compile_only || ((!sanitizes || can_check(building, err)) &&
                                               (!profiler || can_profile(building, profiler, err)));
}

void viewing_note_limits(const struct building *building)
{
    const struct options *options = building->options;
    struct cell *cell = building->cell;
    bool wants_other = options->profiler || options->profiler_arguments.count;

    if (options->checks == CHECKS_ALL && !building->target.cpu && !has_gpu(building))
        cell_note(cell, "there is no GPU to check on. --device cpu --check needs none.");
    if (options->profile && wants_other && !viewing_profiler(building))
        cell_note(cell, "%s %s, so --profile uses its own profiler.",
                  options->profiler ? options->profiler : "ncu",
                  has_gpu(building) ? "is missing or lacks permission" : "needs a GPU");
    if (options->profile && building->target.cpu && options->checks == CHECKS_OFF)
        cell_note(cell, "with --no-check, the profile cannot see memory accesses.");
}
