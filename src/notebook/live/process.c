/* Leaves what is run in the process to snippet.c, and what a restart has cost to losses.c. */
#include "notebook/live/process.h"

#include "base/alloc.h"
#include "base/files.h"
#include "events/demangle.h"
#include "notebook/execute/cell_runner.h"
#include "notebook/execute/judge.h"
#include "notebook/state/state.h"
#include "process/job.h"
#include "run/live_runner.h"

#include <stdlib.h>
#include <string.h>

static const double TASK_PATIENCE = 60;

bool process_suits(struct cell_build *build)
{
    struct live *live = &build->cell->notebook->live;
    const struct target *target = &build->target;

    if (!live->runner || (live->device == target->device &&
                          (live->gpu_index > 0 ? live->gpu_index : 0) == (int)target_gpu(target)))
        return true;
    if (live->contents.variables.count)
        return cell_usage_error(build->cell,
                                "The live variables are on %s, and this cell is for %s. A cell "
                                "with a main can run anywhere. To move the notebook, drop the "
                                "variables with %%live off and %%live on, and run its cells again.",
                                live->device->title,
                                live->device == target->device ? "another" : target->device->title);
    live_close_process(live);
    return true;
}

static enum tool_result link_program(const struct cell_build *build, char **path,
                                     struct buf *messages)
{
    const struct workspace *workspace = build->compilation.workspace;
    const struct build_spec *spec = &build->compilation.spec;

    *path = xasprintf("%s/live-%s-%d", workspace->scratch, build->target.device->name,
                      spec->announce_input);
    if (file_is_program(*path))
        return TOOL_OK;

    enum tool_result result = build->target.device->link_live_program(
        &(struct build_job){workspace, build->target.machine, spec, NULL, NULL}, *path, messages);
    if (result != TOOL_OK)
        folder_remove(*path);
    return result;
}

char *process_link_program(struct cell_build *build, bool is_needed)
{
    struct buf messages = BUF_INIT;
    char *program;
    enum tool_result result = link_program(build, &program, &messages);

    if (is_needed && result == TOOL_INTERRUPTED)
        cell_interrupted(build->cell);
    else if (is_needed && result == TOOL_FAILED)
        outcome_fail(build->cell->outcome, FAILURE_COMPILE, "%s", buf_text(&messages));
    if (result != TOOL_OK)
        xreplace(&program, NULL);
    buf_release(&messages);
    return program;
}

/* A context on a card that the cells will not choose would only be in somebody's way. */
static bool wants_context(const struct cell_build *build)
{
    const struct device *device = build->target.device;
    struct source_scan scan = build->compilation.scan;

    scan.mentions_device = true;
    return device->wants_context && device->wants_context(&build->target, &scan);
}

bool process_open(struct cell_build *build, bool is_needed)
{
    struct notebook *notebook = build->cell->notebook;
    struct live *live = &notebook->live;
    struct error err;

    if (live->runner)
        return true;

    char *program = process_link_program(build, is_needed);
    char *folder = program ? scratch_subfolder(notebook->scratch.path, &err) : NULL;
    if (folder) {
        struct run_plan plan = cell_runner_plan(build, &build->cell->output);

        live->runner =
            live_runner_new(notebook->workspace.loop, program, folder, wants_context(build));
        live->device = build->target.device;
        live->gpu_index = build->target.gpu_index;
        live->runner->warm(live->runner, &plan);
        run_plan_release(&plan);
    } else if (is_needed && program) {
        outcome_fail(build->cell->outcome, FAILURE_COMPILE, "%s", err.message);
    }
    free(program);
    return live->runner;
}

void process_add_settings(const struct cell_build *build, struct strv *words)
{
    static const int check_levels[] = {[CHECKS_OFF] = 0, [CHECKS_DEFAULT] = 1, [CHECKS_ALL] = 2};

    strv_pushf(words, "checks=%d", check_levels[build->options->checks]);
    strv_pushf(words, "arch=%d", build->compilation.spec.arch);
}

char *process_missing_name(struct cell *cell, const char *refusal)
{
    const char *missing = strstr(refusal, "undefined symbol: ");

    if (!missing)
        return NULL;

    json_t *symbols = json_pack("[{so}]", "name", json_text(strchr(missing, ':') + 2));
    demangle_members(cell->notebook->workspace.loop, symbols, "name");

    char *name = xstrdup(json_get_text(json_array_get(symbols, 0), "name", ""));
    json_decref(symbols);
    return name;
}

void process_add_current(const struct live *live, struct strv *words)
{
    for (size_t i = 0; i < live->contents.variables.count; i++) {
        const struct variable *variable = &live->contents.variables.items[i];

        if (!variable->is_lost && variable->place != VARIABLE_DEVICE)
            strv_pushf(words, "current=%ld", variable->number);
    }
}

void process_add_destruction(const struct variable *variable, struct strv *words)
{
    if (!variable->is_lost && variable->place != VARIABLE_DEVICE && !variable->is_plain)
        strv_pushf(words, "destroy=%ld", variable->number);
}

json_t *process_do(struct cell *cell, const char *task, struct strv *words)
{
    struct live *live = &cell->notebook->live;
    struct run_plan plan = {.output = &cell->output, .timeout = TASK_PATIENCE};
    struct outcome *real = cell->outcome, own = {0};
    struct ending ending;

    if (!live->runner) {
        strv_release(words);
        return json_array();
    }
    strv_pushf(words, "task=%s", task);
    process_add_current(live, words);
    live_runner_ask(live->runner, words);
    live->runner->run(live->runner, &plan, &ending);
    cell->outcome = &own;
    judge_ending(cell, &(struct verdict_rules){.is_snippet = true}, &ending);
    if (own.failure && own.failure != FAILURE_INTERRUPT)
        cell_show_and_forgive(cell);
    cell->outcome = real;
    outcome_release(&own);
    event_log_release(&ending.log);
    return live_runner_take_news(live->runner);
}

void process_end(struct cell *cell)
{
    struct live *live = &cell->notebook->live;
    struct strv words = STRV_INIT;

    for (size_t i = live->contents.variables.count; i-- > 0;)
        process_add_destruction(&live->contents.variables.items[i], &words);
    if (words.count && live->runner && !live_runner_has_died(live->runner))
        json_decref(process_do(cell, "destroy", &words));
    strv_release(&words);
    live_release(live);
    job_await_stragglers(cell->notebook->workspace.loop);
}
