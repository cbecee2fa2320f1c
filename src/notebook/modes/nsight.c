/* Puts the profiler before the program, or says why our own serves instead. */
#include "notebook/modes/nsight.h"

#include "compile/nvcc_command.h"
#include "toolchain/nvidia_tools.h"

/* Notebooks that were written for the nvcc4jupyter plugin pass -p arguments meant for ncu. */
static bool is_wanted(const struct cell_build *build)
{
    const struct options *options = build->options;

    return options->profile && (options->profiler || options->profiler_arguments.count);
}

static const char *profiler_of(const struct cell_build *build)
{
    return build->options->profiler ? build->options->profiler : "ncu";
}

static enum profiler_access access_of(const struct cell_build *build, struct error *why_not)
{
    return build->target.device->can_use_profiler(&build->target, profiler_of(build), why_not);
}

bool nsight_takes_over(const struct cell_build *build)
{
    struct error unused;

    return is_wanted(build) && access_of(build, &unused) == PROFILER_READY;
}

/* Only a profiler that was asked for by name is insisted on. */
static bool before_build(struct cell_build *build, struct error *err)
{
    enum profiler_access access = access_of(build, err);

    if (access == PROFILER_READY)
        nvcc_command_add_line_info(&build->flags, &build->own_flags);
    return access != PROFILER_UNUSABLE || !build->options->profiler || build->options->compile_only;
}

static void add_command(const struct cell_build *build, struct strv *command)
{
    const struct strv *own = &build->options->profiler_arguments;
    const char *profiler = profiler_of(build);

    strv_take(command, nvidia_tools_find(&build->target.machine->toolkit, profiler));
    if (text_equal(profiler, "nsys") && !own->count) {
        strv_push_all(command, "profile", "--stats=true", NULL);
        strv_pushf(command, "--output=%s/report", build->folder);
    } else if (text_equal(profiler, "nsys") && own->items[0][0] == '-') {
        strv_push(command, "profile");
    }
    strv_extend(command, own);
}

static bool before_run(struct cell_run *run)
{
    struct error unused;
    enum profiler_access access = access_of(run->build, &unused);

    if (access == PROFILER_READY)
        add_command(run->build, &run->plan.prefix);
    else
        cell_note(run->build->cell, "%s %s, so --profile uses its own profiler.",
                  profiler_of(run->build),
                  access == PROFILER_NEEDS_GPU ? "needs a GPU" : "is missing or lacks permission");
    return true;
}

static const char *why_not_live(const struct cell_build *build)
{
    return nsight_takes_over(build) ? profiler_of(build) : NULL;
}

const struct mode nsight_mode = {
    .is_wanted = is_wanted,
    .needs_executable = true,
    .watches_run = true,
    .why_not_live = why_not_live,
    .before_build = before_build,
    .before_run = before_run,
};
