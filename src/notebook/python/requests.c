/* Reads a request, and the file that it is about. */
#include "notebook/python/requests.h"

#include "base/files.h"
#include "base/installed.h"
#include "notebook/execute/judge.h"
#include "notebook/python/library.h"
#include "notebook/python/worker.h"
#include "notebook/state/comment_flags.h"
#include "report/bench/bench.h"
#include "source/cell/characters.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Makes the file the cell, and returns its text, to be freed; or fails the cell. */
static char *take_file(struct cell *cell, const json_t *file)
{
    const char *path = json_get_text(file, "path", ""), *shown = json_get_text(file, "shown", path);
    struct buf contents = BUF_INIT;
    char *text = NULL;

    if (!file_read_waiting(path, LARGEST_CELL, &contents)) {
        cell_usage_error(cell, "Cannot read %s: %s.", shown, strerror(errno));
    } else if (cell_is_readable(buf_text(&contents), contents.length, cell->outcome)) {
        char *unified = characters_unify_lines(buf_text(&contents));

        text = characters_plain_spaces_in_code(unified);
        cell->name = labels_add(&cell->notebook->labels, unified, shown);
        set_add(&cell->notebook->python.files, cell->name.text);
        free(unified);
    }
    buf_release(&contents);
    return text;
}

static bool read_options(struct cell *cell, const json_t *request, const char *text,
                         struct options *options)
{
    struct strv words = STRV_INIT, notes = STRV_INIT;
    struct flags merged = {0};
    struct error err;

    json_list_texts(json_object_get(json_object_get(request, "file"), "flags"), &words);
    if (json_get_bool(request, "checked", false))
        strv_push(&words, "--check");

    bool ok = options_parse(options, &words, OPTIONS_CU, &err) ||
              cell_usage_error(cell, "%s", err.message);
    json_list_texts(json_object_get(request, "files"), &options->arguments);
    comment_flags_merge(text ? text : "", &options->flags, &merged, &notes);
    flags_release(&options->flags);
    options->flags = merged;
    strv_release(&notes);
    strv_release(&words);
    return ok;
}

static void serve_with_build(struct cell *cell, const json_t *request, const char *text,
                             const char *header_folder)
{
    struct options options = {.header_folder = header_folder, .is_aside = true};
    struct cell_build build;

    if (read_options(cell, request, text, &options) && cell_build_begin(&build, cell, &options)) {
        if (text_equal(json_get_text(request, "task", ""), "list"))
            library_list(&build, text);
        else if (options.checks == CHECKS_ALL && build.target.device->run_checked)
            library_run_program(&build, text, request);
        else
            library_build(&build, text, request);
        cell_build_end(&build);
    }
    options_release(&options);
}

static void serve_for_file(struct cell *cell, const json_t *request, const json_t *file)
{
    char *text = take_file(cell, file), *folder = path_parent(json_get_text(file, "path", ""));

    if (text && text_equal(json_get_text(request, "task", ""), "list"))
        library_advise_on_torch(cell, text);
    if (text)
        serve_with_build(cell, request, text, folder);
    free(folder);
    free(text);
}

static void serve_bench(struct cell *cell, const json_t *rows)
{
    char *library = installed_path("libmeasure.so");

    if (json_array_size(rows))
        judge_show_bench(cell, rows);
    cell->outcome->answer =
        json_pack("{soso}", "library", json_text(library), "figures", bench_figures(rows));
    free(library);
}

void python_request_serve(struct cell *cell, const json_t *request)
{
    const char *task = json_get_text(request, "task", "");
    const json_t *file = json_object_get(request, "file");

    if (text_equal(task, "judge"))
        judge_event_file(cell, json_get_text(request, "events", ""),
                         (int)json_get_integer(request, "signal", 0));
    else if (text_equal(task, "call"))
        worker_call(cell, request);
    else if (text_equal(task, "bench"))
        serve_bench(cell, json_object_get(request, "rows"));
    else if (json_is_object(file))
        serve_for_file(cell, request, file);
    else
        serve_with_build(cell, request, NULL, NULL);
}
