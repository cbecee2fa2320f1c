/* Chooses between the loader, a plain process and a launcher. */
#include "notebook/execute/cell_runner.h"

#include "compile/runtime_library.h"
#include "notebook/execute/mode.h"
#include "run/launcher_runner.h"
#include "run/loader_runner.h"
#include "run/process_runner.h"
#include "runtime/notebook/jc/measure.h"

#include <stdlib.h>

struct run_plan cell_runner_plan(const struct cell_build *build, struct output *output)
{
    struct run_plan plan = {
        .folder = build->folder, .output = output, .timeout = build->options->timeout};

    strv_push(&plan.argv, build->program);
    strv_extend(&plan.argv, &build->options->arguments);
    for (const struct mode **mode = build->modes; *mode; mode++)
        if ((*mode)->watches_run)
            strv_push_unique(&plan.env, JC_BENCH_ONCE_VARIABLE "=1");
    build->target.device->plan_run(&build->target, &build->compilation.spec,
                                   &build->compilation.scan, &plan);
    if (build->compilation.scan.includes_mpi) {
        /* A long run may be waiting for a message. */
        plan.slow_note = NULL;
        /* Without a launcher, Open MPI's daemon is killed before it can clear its folder. */
        if (!build->site.launcher.count)
            strv_pushf(&plan.env, "OMPI_MCA_orte_tmpdir_base=%s", build->folder);
    }
    return plan;
}

static bool wants_context(const struct cell_build *build)
{
    return build->target.device->wants_context(&build->target, &build->compilation.scan);
}

static enum tool_result open_loader(struct cell_build *build, struct buf *messages)
{
    const struct workspace *workspace = build->compilation.workspace;
    char *loader;
    enum tool_result result =
        runtime_library_loader(workspace, &build->compilation.spec, &loader, messages);

    if (result == TOOL_OK)
        build->runner = loader_runner_new(workspace->loop, loader, wants_context(build));
    free(loader);
    return result;
}

/* A context holds half a gigabyte of the GPU's memory, so none is made before a cell is sent. */
static void warm(void *context)
{
    struct cell_build *build = context;
    struct buf unused = BUF_INIT;

    if (!build->runner && build->compilation.spec.may_be_loadable && wants_context(build) &&
        open_loader(build, &unused) == TOOL_OK) {
        struct run_plan plan = cell_runner_plan(build, &build->cell->output);

        build->runner->warm(build->runner, &plan);
        run_plan_release(&plan);
    }
    buf_release(&unused);
}

void cell_runner_warm_meanwhile(struct cell_build *build)
{
    if (!build->options->compile_only)
        build->on_compiling = warm;
}

struct runner *cell_runner_open(struct cell_build *build)
{
    struct buf messages = BUF_INIT;
    enum tool_result result = TOOL_OK;

    if (build->live_runner)
        return build->live_runner;
    if (!build->compilation.is_loadable) {
        if (build->runner)
            build->runner->close(build->runner);
        build->runner =
            build->site.launcher.count
                ? launcher_runner_new(build->compilation.workspace, &build->site.launcher)
                : process_runner_new(build->compilation.workspace->loop);
    } else if (!build->runner) {
        result = open_loader(build, &messages);
    }
    if (result == TOOL_INTERRUPTED)
        cell_interrupted(build->cell);
    else if (result == TOOL_FAILED)
        outcome_fail(build->cell->outcome, FAILURE_COMPILE, "%s", buf_text(&messages));
    buf_release(&messages);
    return build->runner;
}
