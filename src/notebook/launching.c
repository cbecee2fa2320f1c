/* A context holds half a gigabyte of the GPU's memory, so none is made before a cell is sent. */
#include "notebook/launching.h"

#include "build/runtime_library.h"
#include "notebook/building.h"

#include <stdlib.h>

bool launching_may_load(const struct building *building)
{
    const struct options *options = building->options;

    return !building->target.cpu && !options->profile && !options->timeit &&
           options->checks != CHECKS_ALL && !getenv("LD_PRELOAD") &&
           !getenv("CUDA_INJECTION64_PATH");
}

/* A context on a card that the program will not choose would only be in somebody's way. */
static bool wants_context(const struct building *building)
{
    const struct compilation *compilation = &building->compilation;

    return building->target.archs.gpu && compilation->mentions_device &&
           (!compilation->chooses_device || building->target.gpu_index >= 0 ||
            compilation->machine->gpus.count == 1);
}

static enum tool_result describe(struct building *building, bool is_loadable,
                                 struct program_spec *spec, struct buf *messages)
{
    struct launching *launching = &building->launching;
    enum tool_result result = TOOL_OK;

    if (!launching->argv.count) {
        strv_push(&launching->argv, building->program);
        strv_extend(&launching->argv, &building->options->arguments);
        target_add_environment(&building->target, &launching->env);
    }
    if (is_loadable) {
        free(launching->launcher);
        result =
            runtime_library_launcher(building->compilation.builder, &building->compilation.spec,
                                     &launching->launcher, messages);
    }
    *spec = (struct program_spec){.argv = &launching->argv,
                                  .env = &launching->env,
                                  .folder = building->folder,
                                  .output = &building->cell->output,
                                  .timeout = building->options->timeout,
                                  .launcher = is_loadable ? launching->launcher : NULL,
                                  .wants_context = wants_context(building)};
    return result;
}

void launching_start_early(struct building *building)
{
    struct buf unused = BUF_INIT;
    struct program_spec spec;

    if (!building->launching.started && !building->is_for_later &&
        !building->options->compile_only && building->compilation.spec.may_be_loadable &&
        wants_context(building) && describe(building, true, &spec, &unused) == TOOL_OK)
        building->launching.started = program_start(building->compilation.builder->loop, &spec);
    buf_release(&unused);
}

bool launching_describe(struct building *building, struct program_spec *spec)
{
    struct buf messages = BUF_INIT;
    enum tool_result result =
        describe(building, building->compilation.is_loadable, spec, &messages);

    if (result == TOOL_INTERRUPTED)
        cell_interrupted(building->cell);
    else if (result == TOOL_FAILED)
        outcome_fail(building->cell->outcome, FAILURE_COMPILE, "%s", buf_text(&messages));
    buf_release(&messages);
    return result == TOOL_OK;
}

static void cancel(struct launching *launching)
{
    program_cancel(launching->started);
    launching->started = NULL;
}

void launching_run(struct building *building, const struct program_spec *spec,
                   struct ending *ending)
{
    struct launching *launching = &building->launching;

    if (!spec->launcher)
        cancel(launching);
    if (launching->started)
        program_finish(launching->started, spec, ending);
    else
        program_run(building->compilation.builder->loop, spec, ending);
    launching->started = NULL;
}

void launching_release(struct launching *launching)
{
    cancel(launching);
    strv_release(&launching->argv);
    strv_release(&launching->env);
    xreplace(&launching->launcher, NULL);
}
