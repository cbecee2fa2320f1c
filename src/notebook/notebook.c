/* Makes a notebook, and sees each cell through from its text to its outcome. */
#include "notebook/notebook.h"

#include "base/files.h"
#include "notebook/assist/completion.h"
#include "notebook/assist/help.h"
#include "notebook/execute/prebuild.h"
#include "notebook/magics/cu.h"
#include "notebook/magics/dispatch.h"
#include "notebook/modes/table.h"
#include "notebook/python/guest.h"
#include "notebook/python/requests.h"
#include "notebook/python/worker.h"
#include "notebook/state/python_host.h"
#include "process/job.h"
#include "source/cell/characters.h"
#include "source/cell/completeness.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct notebook *notebook_new(struct loop *loop, struct error *err)
{
    struct notebook *notebook = xcalloc(1, sizeof *notebook);

    if (!scratch_create(&notebook->scratch, err)) {
        free(notebook);
        return NULL;
    }
    notebook->start_folder = realpath(".", NULL);
    if (!notebook->start_folder)
        notebook->start_folder = xstrdup(".");
    job_merge_environment(NULL, &notebook->start_environment);
    notebook->cache = cache_folder(notebook->scratch.path);
    notebook->workspace = (struct workspace){loop, notebook->scratch.path, notebook->cache};
    notebook->modes = mode_table;
    return notebook;
}

void notebook_free(struct notebook *notebook)
{
    prebuild_release(notebook);
    guest_stop(notebook);
    worker_close(notebook);
    set_release(&notebook->python.files);
    live_release(&notebook->live);
    adapter_release(&notebook->debugger);
    standby_free(notebook->standby);
    machine_release(&notebook->machine);
    json_decref(notebook->nodes);
    settings_release(&notebook->settings);
    labels_release(&notebook->labels);
    definitions_release(&notebook->definitions);
    answers_release(&notebook->answers);
    export_release(&notebook->last_program);
    json_decref(notebook->bench_history);
    header_index_release(&notebook->api);
    scratch_remove(&notebook->scratch);
    free(notebook->groups_folder);
    free(notebook->start_folder);
    strv_release(&notebook->start_environment);
    free(notebook->cache);
    free(notebook);
}

/* Applies %errors, and tells of it the first time that a cell fails. A test's failure stands. */
static void settle_failure(struct cell *cell)
{
    struct notebook *notebook = cell->notebook;
    bool go_on = false;
    struct error unused;

    if (!cell->outcome->failure || cell->outcome->failure == FAILURE_INTERRUPT || cell->is_test)
        return;
    if (settings_continue_on_error(&notebook->settings, &go_on, &unused) && go_on) {
        cell_show_and_forgive(cell);
    } else if (!notebook->told_of_failure_options) {
        buf_adds(&cell->outcome->text,
                 "\nA failed cell stops Run All. To go on past failures, use %errors continue; for "
                 "a cell that is meant to fail, %%cu --expect-error.\n");
        notebook->told_of_failure_options = true;
    }
}

/* The metadata's "host" is there if the cell comes from Python, and may hold a request instead. */
static void run_cell(void *context, const struct execution *execution, struct outcome *outcome)
{
    const json_t *host = json_object_get(execution->metadata, "host");
    const json_t *request = json_object_get(host, "request");
    struct notebook *notebook = context;
    struct cell cell;

    if (!cell_is_readable(execution->code, execution->length, outcome))
        return;

    char *text = characters_unify_lines(execution->code);
    char *label = xasprintf("In[%d]", (int)json_get_integer(host, "count", execution->count));

    python_host_follow(notebook, host);
    cell_begin(&cell, notebook, execution, text, label, outcome);
    cell.may_run_python = !host && execution->output->relay;
    if (request)
        python_request_serve(&cell, request);
    else
        dispatch_steps(&cell, (struct cursor){text, 1}, NULL);
    /* A call has to raise. What the guest sends is settled with the cell that sent it. */
    if (execution->output->relay && (!request || json_get_bool(request, "is_cell", false)))
        settle_failure(&cell);
    cell_end(&cell);
    free(label);
    free(text);
}

static void execute(void *context, const struct execution *execution, struct outcome *outcome)
{
    struct notebook *notebook = context;

    standby_cell_begins(notebook->standby);
    prebuild_begin_cell(notebook, execution);
    run_cell(notebook, execution, outcome);
    prebuild_end_cell(notebook, !outcome->failure);
    standby_cell_ends(notebook->standby);
    cell_drop_old_labels(notebook);
}

/* The first input is the cell; any others are built with it. */
static char *take_file(struct options *options)
{
    struct flags rest = {0};
    char *path = NULL;

    for (size_t i = 0; i < options->flags.count; i++) {
        struct flag *flag = &options->flags.items[i];

        if (flag->kind == FLAG_INPUT && !path)
            path = xstrdup(flag->value);
        else
            flags_extend(&rest, &(struct flags){flag, 1});
    }
    flags_release(&options->flags);
    options->flags = rest;
    return path;
}

static void run_text_of_file(struct notebook *notebook, const char *path,
                             const struct buf *contents, struct options *options,
                             struct output *output, struct outcome *outcome)
{
    struct execution execution = {
        .code = buf_text(contents), .length = contents->length, .output = output};
    struct cell cell;

    if (!cell_is_readable(execution.code, execution.length, outcome))
        return;

    char *text = characters_unify_lines(execution.code), *folder = path_parent(path);

    options->header_folder = folder;
    cell_begin(&cell, notebook, &execution, text, path, outcome);
    cu_run(&cell, (struct cursor){text, 1}, options);
    cell_end(&cell);
    free(folder);
    free(text);
}

void notebook_run_file(struct notebook *notebook, const struct strv *words, struct output *output,
                       struct outcome *outcome)
{
    struct options options = {0};
    struct buf contents = BUF_INIT;
    struct error err;
    char *path = NULL;

    if (!options_parse(&options, words, OPTIONS_CU, &err))
        outcome_fail(outcome, FAILURE_USAGE, "%s", err.message);
    else if (!(path = take_file(&options)))
        outcome_fail(outcome, FAILURE_USAGE, "Name the file to run: jupyter-cuda run FILE.cu");
    else if (!file_read_waiting(path, LARGEST_CELL, &contents))
        outcome_fail(outcome, FAILURE_USAGE, "Cannot read %s: %s.", path, strerror(errno));
    else if (strspn(buf_text(&contents), " \t\r\n") == contents.length)
        outcome_fail(outcome, FAILURE_USAGE, "%s is empty.", path);
    else
        run_text_of_file(notebook, path, &contents, &options, output, outcome);
    free(path);
    buf_release(&contents);
    options_release(&options);
}

void notebook_run_text(struct notebook *notebook, const char *label, const struct buf *text,
                       const char *option_line, struct output *output, struct outcome *outcome)
{
    struct options options = {0};
    struct error err;

    if (options_parse_line(&options, option_line, OPTIONS_CU, &err))
        run_text_of_file(notebook, label, text, &options, output, outcome);
    else
        outcome_fail(outcome, FAILURE_USAGE, "%s", err.message);
    options_release(&options);
}

int notebook_describe_machine(struct notebook *notebook, struct buf *out)
{
    return machine_probe_afresh(&notebook->machine, &notebook->workspace)
               ? settings_describe_machine(&notebook->settings, &notebook->machine, out)
               : 0;
}

static json_t *describe(void *context)
{
    (void)context;
    /* cuda-cpp is VS Code's name for the language; JupyterLab has no CUDA mode, so C++ serves. */
    return json_pack("{ss ss ss s[] s{ss ss ss ss ss ss}}", "implementation", PACKAGE_NAME,
                     "implementation_version", PACKAGE_VERSION, "banner",
                     "CUDA C (" PACKAGE_STRING "). Type %help for the magics.", "help_links",
                     "language_info", "name", "cuda-cpp", "version", "C++17", "mimetype",
                     "text/x-c++src", "file_extension", ".cu", "codemirror_mode", "text/x-c++src",
                     "pygments_lexer", "cuda");
}

static void debug(void *context, struct debug_call *call)
{
    struct notebook *notebook = context;

    adapter_serve(&notebook->debugger, notebook->workspace.loop, call);
}

struct language notebook_language(struct notebook *notebook, peer_opener *open_peer)
{
    notebook->python.open_peer = open_peer;
    notebook->python.serve = run_cell;
    if (!notebook->standby)
        notebook->standby = standby_new(&notebook->workspace);
    return (struct language){notebook,     describe,        execute, completion_find,
                             help_inspect, completeness_of, debug};
}
