/* Makes a notebook, and sees each cell through from its text to its outcome. */
#include "notebook/notebook.h"

#include "base/files.h"
#include "notebook/assist/completion.h"
#include "notebook/assist/help.h"
#include "notebook/execute/judge.h"
#include "notebook/execute/prebuild.h"
#include "notebook/magics/cu.h"
#include "notebook/magics/dispatch.h"
#include "notebook/modes/table.h"
#include "notebook/state/python_host.h"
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
    notebook->cache = cache_folder(notebook->scratch.path);
    notebook->workspace = (struct workspace){loop, notebook->scratch.path, notebook->cache};
    notebook->modes = mode_table;
    return notebook;
}

void notebook_free(struct notebook *notebook)
{
    prebuild_release(notebook);
    live_release(&notebook->live);
    standby_free(notebook->standby);
    machine_release(&notebook->machine);
    settings_release(&notebook->settings);
    labels_release(&notebook->labels);
    definitions_release(&notebook->definitions);

    export_release(&notebook->last_program);
    header_index_release(&notebook->api);
    scratch_remove(&notebook->scratch);
    free(notebook->groups_folder);
    free(notebook->start_folder);
    free(notebook->cache);
    free(notebook);
}

static bool is_readable(const struct execution *execution, struct outcome *outcome)
{
    size_t length = strlen(execution->code);
    int line = 1;

    if (execution->length > LARGEST_CELL)
        return outcome_fail(outcome, FAILURE_USAGE, "This cell is larger than the limit of %d MB.",
                            LARGEST_CELL >> 20);
    if (length == execution->length)
        return true;
    if (text_starts(execution->code, "\xFF\xFE") || text_starts(execution->code, "\xFE\xFF"))
        return outcome_fail(outcome, FAILURE_USAGE, "This text is UTF-16. Save it as UTF-8.");
    for (size_t at = 0; at < length; at++)
        line += execution->code[at] == '\n';
    return outcome_fail(outcome, FAILURE_USAGE, "Line %d holds a NUL character. Delete it.", line);
}

/* Applies %errors, and tells of it the first time that a cell fails. */
static void settle_failure(struct cell *cell)
{
    struct notebook *notebook = cell->notebook;
    bool go_on = false;
    struct error unused;

    if (!cell->outcome->failure || cell->outcome->failure == FAILURE_INTERRUPT)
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

static void execute(void *context, const struct execution *execution, struct outcome *outcome)
{
    struct notebook *notebook = context;
    struct cell cell;

    if (!is_readable(execution, outcome))
        return;

    char *text = characters_unify_lines(execution->code);
    char *label = xasprintf("In[%d]", python_host_follow(context, execution));

    cell_begin(&cell, context, execution, text, label, outcome);
    standby_cell_begins(notebook->standby);
    prebuild_begin_cell(notebook, execution);
    if (python_host_event_file(execution))
        judge_event_file(&cell, python_host_event_file(execution));
    else
        dispatch_steps(&cell, (struct cursor){text, 1}, NULL);
    settle_failure(&cell);
    prebuild_end_cell(notebook, !outcome->failure);
    standby_cell_ends(notebook->standby);
    cell_end(&cell);
    free(label);
    free(text);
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

    if (!is_readable(&execution, outcome))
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
    return settings_describe_machine(&notebook->settings, &notebook->machine, &notebook->workspace,
                                     out);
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

struct language notebook_language(struct notebook *notebook)
{
    if (!notebook->standby)
        notebook->standby = standby_new(&notebook->workspace);
    return (struct language){notebook,        describe,     execute,
                             completion_find, help_inspect, completeness_of};
}
