/* From the notebook's definitions, or a file's, to something that Python or its worker can load. */
#include "notebook/python/library.h"

#include "base/files.h"
#include "compile/runtime_library.h"
#include "notebook/execute/cell_run.h"
#include "notebook/execute/for_python.h"
#include "notebook/python/worker.h"
#include "report/failure/diagnostics.h"
#include "source/compose/compose.h"
#include "source/cxx/lexer.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

/* Must not move between begin and end. */
struct library {
    struct cell_build *build;
    const char *file, *name;
    const json_t *loaded; /* the request's own account of that file */
    struct strv instances;
    struct definitions set_aside;
    struct composed composed;
    struct unit unit;
};

/* A file stands alone, so meanwhile the notebook remembers nothing. */
static void begin(struct library *library, struct cell_build *build, const char *file,
                  const json_t *request)
{
    struct definitions *definitions = &build->cell->notebook->definitions;

    *library = (struct library){build, file, .name = json_get_text(request, "name", ""),
                                .loaded = json_object_get(request, "file")};
    json_list_texts(json_object_get(request, "instances"), &library->instances);
    if (file) {
        library->set_aside = *definitions;
        *definitions = (struct definitions){0};
    }
    composed_begin(&library->composed, build, (struct cursor){file ? file : "", 1}, true);
    for_python_begin_unit(&library->unit, &library->composed);
}

static void end(struct library *library)
{
    unit_end(&library->unit);
    composed_end(&library->composed);
    strv_release(&library->instances);
    if (library->file)
        library->build->cell->notebook->definitions = library->set_aside;
}

/* The comment lines right above a definition. */
static json_t *comment_above(const char *text, int line)
{
    const char *end = text_line(text, line), *start = end;

    while (--line > 0) {
        const char *above = text_line(text, line), *first = above + strspn(above, " \t");

        if (!text_starts(first, "//") && !text_starts(first, "/*") && *first != '*')
            break;
        start = above;
    }
    return json_bytes(start, (size_t)(end - start));
}

static void add_origin(const struct notebook *notebook, const struct callable *callable)
{
    const struct item *holder = callable->holder;
    const struct label *label = labels_find(&notebook->labels, holder->cell.text);
    char *place = xasprintf("%s:%d", label ? label->shown : "a cell", holder->line);

    json_object_set_new(callable->description, "place", json_text(place));
    json_object_set_new(callable->description, "comment",
                        label && holder == callable->item ? comment_above(label->text, holder->line)
                                                          : json_string(""));
    free(place);
}

static void add_origins(const struct library *library)
{
    for (size_t i = 0; i < library->unit.callables.count; i++)
        add_origin(library->build->cell->notebook, &library->unit.callables.items[i]);
}

static bool reads_files(const struct unit *unit)
{
    for (size_t i = 0; i < unit->lineup.count; i++)
        if (unit->lineup.entries[i].item->included.paths.count)
            return true;
    return unit->selection.has_unread_code;
}

/* Of a file and its own headers. */
static struct hash stamp_of(const struct library *library)
{
    struct buf text = BUF_INIT;

    buf_adds(&text, library->composed.code.at);
    for (size_t i = 0; i < library->unit.lineup.count; i++)
        buf_adds(&text, library->unit.lineup.entries[i].item->included.contents.hex);

    struct hash stamp = hash_of(text.data, text.length);
    buf_release(&text);
    return stamp;
}

void library_list(struct cell_build *build, const char *file)
{
    json_t *functions = json_array();
    struct library library;

    begin(&library, build, file, NULL);
    add_origins(&library);
    for (size_t i = 0; i < library.unit.callables.count; i++)
        json_array_append(functions, library.unit.callables.items[i].description);
    build->cell->outcome->answer =
        json_pack("{sosbss}", "functions", functions, "reads_files", reads_files(&library.unit),
                  "stamp", stamp_of(&library).hex);
    end(&library);
}

static bool choose(struct library *library)
{
    if (library->file &&
        !text_equal(json_get_text(library->loaded, "stamp", ""), stamp_of(library).hex))
        return cell_usage_error(library->build->cell,
                                "%.500s or one of its headers has changed since load(), and this "
                                "call needs a build of its own. Call load() again.",
                                json_get_text(library->loaded, "shown", ""));
    if (library->file)
        unit_choose_all(&library->unit, library->name, &library->instances);
    return library->file || unit_choose(&library->unit, library->name, &library->instances) ||
           cell_usage_error(library->build->cell, "%.200s is no longer defined.", library->name);
}

/* Our own lines fail only where a function cannot be named so, and their text would puzzle. */
static void hide_our_lines(struct library *library)
{
    struct buf *messages = &library->build->compilation.messages, kept = BUF_INIT;
    struct strv lines = STRV_INIT;
    bool is_ours = false, has_error = false;

    strv_split(&lines, buf_text(messages), "\n");
    for (size_t i = 0; i < lines.count; i++) {
        char *line = lines.items[i], *error = strstr(line, ": error");
        char *mention = strstr(line, COMPOSE_OUR_FILE);

        /* A quoted line is indented below the message that it belongs to. */
        is_ours = mention == line || (is_ours && *line == ' ');
        if (is_ours && error && !has_error)
            buf_addf(&kept, "%s\n", error + 2);
        if (!is_ours && mention && (mention = strstr(line, " at line ")))
            *mention = '\0';
        if (!is_ours)
            buf_addf(&kept, "%s\n", line);
        has_error |= error != NULL;
    }
    if (has_error && strchr(library->name, '<'))
        buf_addf(&kept, "That is in the instance %.200s, which Python asked for.\n", library->name);
    buf_release(messages);
    *messages = kept;
    strv_release(&lines);
}

static void explain_live_variables(struct cell *cell)
{
    const struct variables *variables = &cell->notebook->live.contents.variables;
    struct buf *text = &cell->outcome->text;

    for (size_t i = 0; i < variables->count; i++)
        if (diagnostics_say_undefined(buf_text(text), variables->items[i].name))
            buf_addf(text,
                     "%s is a live variable, and Python's calls run in another process. Make it a "
                     "parameter of the function.\n",
                     variables->items[i].name);
}

/* What else is in its cell may lack a definition, and a header that was left out may be needed. */
static bool compile(struct library *library, bool is_program)
{
    struct unit *unit = &library->unit;

    if (!choose(library))
        return false;
    if (for_python_try(library->build, unit, is_program) == FAILURE_COMPILE &&
        (unit->has_neighbours || unit->selection.lacks_large_header)) {
        unit->is_narrow = unit->selection.keeps_large_headers = true;
        choose(library);
        for_python_try(library->build, unit, is_program);
    }
    hide_our_lines(library);

    bool ok = cell_build_report(library->build, library->composed.code);
    explain_live_variables(library->build->cell);
    return ok;
}

/* Under a name of its content, since a process never unloads a library. */
static json_t *answer(struct library *library, const char *form, const struct buf *built)
{
    const struct cell_build *build = library->build;
    const struct unit *unit = &library->unit;
    char *path = xasprintf("%s/python-%.24s", build->cell->notebook->scratch.path,
                           hash_of(built->data, built->length).hex);
    json_t *made = NULL;

    if (file_exists(path) || file_write(path, built->data, built->length))
        made = json_pack("{sssososIsb}", "form", form, "path", json_text(path), "entries",
                         entries_read(unit, built), "gpu", (json_int_t)target_gpu(&build->target),
                         "has_variables", unit->has_variables);
    else
        cell_usage_error(build->cell, "Cannot write to the temporary folder: %s.", strerror(errno));
    free(path);
    return build->cell->outcome->answer = made;
}

static bool build_quickly(struct library *library)
{
    struct kernels_build result = {0};
    bool ok = !library->file && unit_choose_kernels(&library->unit, library->name, NULL) &&
              for_python_build_kernels(library->build, &library->unit, &result);

    if (ok)
        json_object_set(answer(library, "image", &result.image), "symbols", result.symbols);
    for_python_release_kernels(&result);
    return ok;
}

static void add_launcher(struct cell_build *build)
{
    struct notebook *notebook = build->cell->notebook;
    struct buf messages = BUF_INIT;
    char *path;
    enum tool_result result = runtime_library(
        &notebook->workspace, &notebook->machine.compiler,
        &(struct runtime_recipe){.part = RUNTIME_PYTHON_LAUNCHER}, &path, &messages);

    if (result == TOOL_INTERRUPTED)
        cell_interrupted(build->cell);
    else if (result == TOOL_FAILED)
        outcome_fail(build->cell->outcome, FAILURE_COMPILE, "%s", buf_text(&messages));
    json_object_set_new(build->cell->outcome->answer, "launcher", json_text(path));
    buf_release(&messages);
    free(path);
}

static void build_fully(struct library *library)
{
    struct cell_build *build = library->build;
    bool loads = build->target.device->loads_into_python;
    struct buf built = BUF_INIT;

    if (compile(library, false) && file_read(build->program, &built) &&
        answer(library, loads ? "library" : "module", &built) && !loads)
        worker_prepare(build, build->cell->outcome->answer);
    buf_release(&built);
}

void library_build(struct cell_build *build, const char *file, const json_t *request)
{
    struct library library;

    begin(&library, build, file, request);
    add_origins(&library);
    build->cell->notebook->python.makes_calls |= !file;
    if (!build->target.machine->compiler.path || !build_quickly(&library))
        build_fully(&library);
    if (!build->cell->outcome->failure && build->target.device->loads_into_python)
        add_launcher(build);
    end(&library);
}

void library_run_program(struct cell_build *build, const char *file, const json_t *request)
{
    struct library library;
    struct buf built = BUF_INIT;

    begin(&library, build, file, request);
    add_origins(&library);
    if (compile(&library, true) && file_read(build->program, &built) &&
        answer(&library, "program", &built) && build->options->arguments.count)
        cell_run_built(build, NULL, true);
    buf_release(&built);
    end(&library);
}

void library_advise_on_torch(struct cell *cell, const char *code)
{
    struct tokens tokens = tokens_read(code, strstr(code, "torch/") ? strlen(code) : 0);
    bool includes = false;

    for (const struct token *token = tokens.items; token->kind != TOKEN_END; token++)
        includes |= token->kind == TOKEN_DIRECTIVE &&
                    (memmem(token->text, token->length, "torch/extension.h", 17) ||
                     memmem(token->text, token->length, "torch/torch.h", 13) ||
                     memmem(token->text, token->length, "torch/types.h", 13));
    if (includes)
        cell_note(cell,
                  "PyTorch's headers take half a minute to build, and are not needed here. Take "
                  "pointers, as in void scale(float *x, int n), and leave out the bindings. Python "
                  "then passes tensors with no copy: from jupyter_cuda import cu; cu.scale(x, "
                  "x.numel()). For a kernel, cu.name[blocks, threads](...).");
    tokens_release(&tokens);
}
