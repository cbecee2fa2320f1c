/* A context holds half a gigabyte of the GPU's memory, so none is made before a cell is sent. */
#include "notebook/execute/cell_runner.h"

#include "compile/runtime_library.h"
#include "notebook/execute/cell_build.h"

#include <stdlib.h>

bool launching_may_load(const struct cell_build *build)
{
    const struct options *options = build->options;

    return !build->target.cpu && !options->profile && !options->timeit &&
           options->checks != CHECKS_ALL && !getenv("LD_PRELOAD") &&
           !getenv("CUDA_INJECTION64_PATH");
}

/* A context on a card that the program will not choose would only be in somebody's way. */
static bool wants_context(const struct cell_build *build)
{
    const struct compilation *compilation = &build->compilation;

    return build->target.archs.gpu && compilation->mentions_device &&
           (!compilation->chooses_device || build->target.gpu_index >= 0 ||
            compilation->machine->gpus.count == 1);
}

static enum tool_result describe(struct cell_build *build, bool is_loadable,
                                 struct program_spec *spec, struct buf *messages)
{
    struct launching *launching = &build->launching;
    enum tool_result result = TOOL_OK;

    if (!launching->argv.count) {
        strv_push(&launching->argv, build->program);
        strv_extend(&launching->argv, &build->options->arguments);
        target_add_environment(&build->target, &launching->env);
    }
    if (is_loadable) {
        free(launching->launcher);
        result = runtime_library_loader(build->compilation.workspace, &build->compilation.spec,
                                        &launching->launcher, messages);
    }
    *spec = (struct program_spec){.argv = &launching->argv,
                                  .env = &launching->env,
                                  .folder = build->folder,
                                  .output = &build->cell->output,
                                  .timeout = build->options->timeout,
                                  .launcher = is_loadable ? launching->launcher : NULL,
                                  .wants_context = wants_context(build)};
    return result;
}

void launching_start_early(struct cell_build *build)
{
    struct buf unused = BUF_INIT;
    struct program_spec spec;

    if (!build->launching.started && !build->is_for_later && !build->options->compile_only &&
        build->compilation.spec.may_be_loadable && wants_context(build) &&
        describe(build, true, &spec, &unused) == TOOL_OK)
        build->launching.started = program_start(build->compilation.workspace->loop, &spec);
    buf_release(&unused);
}

bool launching_describe(struct cell_build *build, struct program_spec *spec)
{
    struct buf messages = BUF_INIT;
    enum tool_result result = describe(build, build->compilation.is_loadable, spec, &messages);

    if (result == TOOL_INTERRUPTED)
        cell_interrupted(build->cell);
    else if (result == TOOL_FAILED)
        outcome_fail(build->cell->outcome, FAILURE_COMPILE, "%s", buf_text(&messages));
    buf_release(&messages);
    return result == TOOL_OK;
}

static void cancel(struct launching *launching)
{
    program_cancel(launching->started);
    launching->started = NULL;
}

void launching_run(struct cell_build *build, const struct program_spec *spec, struct ending *ending)
{
    struct launching *launching = &build->launching;

    if (!spec->launcher)
        cancel(launching);
    if (launching->started)
        program_finish(launching->started, spec, ending);
    else
        program_run(build->compilation.workspace->loop, spec, ending);
    launching->started = NULL;
}

void launching_release(struct launching *launching)
{
    cancel(launching);
    strv_release(&launching->argv);
    strv_release(&launching->env);
    xreplace(&launching->launcher, NULL);
}
