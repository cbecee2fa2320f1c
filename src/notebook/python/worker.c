/* It is not the process of a live notebook, so that neither can cost the other its data. */
#include "notebook/python/worker.h"

#include "notebook/execute/cell_run.h"
#include "notebook/execute/judge.h"
#include "notebook/live/losses.h"
#include "notebook/live/process.h"
#include "run/live_runner.h"

#include <stdlib.h>

static const char SLOW_NOTE[] =
    "the call is still running. The CPU device checks every memory access of a kernel, so large "
    "arrays take time.";

void worker_prepare(struct cell_build *build, json_t *library)
{
    struct strv words = STRV_INIT;
    char *program = process_link_program(build, true);

    process_add_settings(build, &words);
    json_object_set_new(library, "settings", json_texts(&words));
    if (program) {
        json_object_set_new(library, "worker", json_text(program));
        cell_run_announce_device(build);
    }
    strv_release(&words);
    free(program);
}

void worker_close(struct notebook *notebook)
{
    if (notebook->python.worker)
        notebook->python.worker->close(notebook->python.worker);
    notebook->python.worker = NULL;
}

static bool open_worker(struct cell *cell, const char *program)
{
    struct notebook *notebook = cell->notebook;
    struct error err;

    if (notebook->python.worker)
        return true;

    char *folder = scratch_subfolder(notebook->scratch.path, &err);
    if (!folder)
        return cell_usage_error(cell, "%s", err.message);
    notebook->python.worker = live_runner_new(notebook->workspace.loop, program, folder, false);
    return true;
}

static void take_news(struct cell *cell)
{
    struct runner *worker = cell->notebook->python.worker;
    json_t *news = live_runner_take_news(worker);
    const json_t *served = losses_find_news(news, JC_EVENT_SERVED);
    const char *refusal = json_get_text(served, "refused", NULL);
    char *missing = refusal ? process_missing_name(cell, refusal) : NULL;

    if (refusal)
        outcome_fail(cell->outcome, FAILURE_COMPILE,
                     missing ? "error: undefined reference to `%s'. Define it, or link its library."
                             : "The function cannot be loaded: %s.",
                     missing ? missing : refusal);
    free(missing);
    if (live_runner_has_died(worker) || json_get_text(served, "restarted", NULL)) {
        worker_close(cell->notebook);
        cell_note(cell, "the process that makes Python's calls has ended, so the C++ variables "
                        "start afresh, and pointers that functions returned are no longer valid.");
    }
    json_decref(news);
}

void worker_call(struct cell *cell, const json_t *request)
{
    const json_t *library = json_object_get(request, "library");
    const char *path = json_get_text(library, "path", "");
    struct run_plan plan = {.output = &cell->output, .slow_note = SLOW_NOTE};
    struct strv words = STRV_INIT;
    struct ending ending;

    if (!open_worker(cell, json_get_text(library, "worker", "")))
        return;

    struct runner *worker = cell->notebook->python.worker;
    strv_push(&words, "task=run");
    strv_pushf(&words, "module=%s", path);
    strv_pushf(&words, "identity=%s", path);
    json_list_texts(json_object_get(library, "settings"), &words);
    strv_push(&plan.argv, path);
    json_list_texts(json_object_get(request, "files"), &plan.argv);
    live_runner_ask(worker, &words);
    worker->run(worker, &plan, &ending);
    judge_ending(cell, &(struct verdict_rules){.is_snippet = true}, &ending);
    take_news(cell);
    event_log_release(&ending.log);
    run_plan_release(&plan);
}
