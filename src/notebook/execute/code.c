/* A cell's code, whichever it is: a program, a snippet, or definitions to remember. */
#include "notebook/execute/code.h"

#include "base/files.h"
#include "base/installed.h"
#include "notebook/execute/cell_run.h"
#include "notebook/execute/cell_runner.h"
#include "report/failure/diagnostics.h"
#include "source/cell/file_kind.h"
#include "source/cell/mistakes.h"
#include "source/compose/compose.h"
#include "source/compose/snippet.h"
#include "source/cxx/includes.h"

#include <stdlib.h>
#include <string.h>

enum { NAMES_MENTIONED = 8 };

struct parts {
    struct items definitions;
    struct items body;
    struct composition composition;
};

static void take_apart(const struct cell *cell, struct cursor code, bool is_program,
                       struct parts *parts)
{
    const struct definitions *remembered = &cell->notebook->definitions;
    char *path = installed_path("runtime/include/jc_result.h");
    struct buf helper = BUF_INIT;
    size_t count;
    const struct item **known = definitions_visible(remembered, cell->id, &count);

    parts->definitions = items_split(code, cell->name, &remembered->current.all);
    if (!is_program &&
        snippet_separate(&parts->definitions, &remembered->current.all, &parts->body))
        file_read(path, &helper);
    parts->composition = (struct composition){.known = known,
                                              .known_count = count,
                                              .cell = &parts->definitions,
                                              .body = &parts->body,
                                              .result_helper = buf_text(&helper),
                                              .is_definitions = !is_program && !parts->body.count};
    compose(&parts->composition);
    buf_release(&helper);
    free(known);
    free(path);
}

static void parts_release(struct parts *parts)
{
    items_release(&parts->definitions);
    items_release(&parts->body);
    composition_release(&parts->composition);
}

/* A remembered variable looks as if it kept its value, once a second cell runs with it. */
static void note_restarted_variables(const struct cell_build *build, const struct parts *parts)
{
    struct notebook *notebook = build->cell->notebook;
    struct set own = {0};

    if (build->failure || build->options->compile_only)
        return;
    for (size_t i = 0; i < parts->definitions.count; i++)
        set_add_all(&own, &parts->definitions.items[i].defines);
    SET_FOREACH(&parts->composition.variables, name)
        if (!set_add(&notebook->variables_run, name) && !set_has(&own, name) &&
            set_add(&notebook->variables_noted, name))
            cell_note(build->cell,
                      "%s starts from its initial value again: each cell runs as a fresh "
                      "process, so what an earlier cell stored in it is gone.",
                      name);
    set_release(&own);
}

static bool file_has_main(const char *path)
{
    struct buf text = BUF_INIT;
    bool found = path && file_read(path, &text) && items_has_main(buf_text(&text));

    buf_release(&text);
    return found;
}

/* Whether it has a main, perhaps in a file that it includes or names; and whether it includes any.
 */
static bool has_main(const struct cell_build *build, const char *code, bool *has_own_headers)
{
    struct strv quoted = STRV_INIT;
    bool found = items_has_main(code);

    includes_list_quoted(code, strlen(code), &quoted);
    *has_own_headers =
        quoted.count || flags_find(&build->flags, "include") || flags_find(&build->flags, "I");
    for (size_t i = 0; i < quoted.count && !found; i++) {
        char *path = source_scan_find_header(&build->flags, ".", quoted.items[i]);
        found = file_has_main(path);
        free(path);
    }
    for (size_t i = 0; i < build->options->flags.count && !found; i++) {
        const struct flag *flag = &build->options->flags.items[i];

        found = flag->kind == FLAG_INPUT && file_kind_is_code(flag->value) &&
                file_has_main(flag->value);
    }
    strv_release(&quoted);
    return found;
}

static void explain_lost_variables(const struct cell_build *build)
{
    struct cell *cell = build->cell;

    if (build->failure != FAILURE_COMPILE)
        return;
    SET_FOREACH(&cell->notebook->definitions.lost, name)
        if (diagnostics_say_undefined(buf_text(&cell->outcome->text), name))
            buf_addf(&cell->outcome->text,
                     "%s was a local variable of an earlier cell. Each cell runs as a fresh "
                     "process, so only definitions carry over: set it up again in this cell.\n",
                     name);
}

/* What compilers make of a magic or a command would only puzzle. */
static bool blame_stray_command(const struct cell_build *build, struct cursor code)
{
    struct buf advice = BUF_INIT;
    int line = build->failure == FAILURE_COMPILE && !mistakes_is_python(code.at)
                   ? mistakes_stray_command(code.at, &advice)
                   : 0;

    if (line)
        outcome_fail(build->cell->outcome, FAILURE_COMPILE, "%s:%d: %s", build->cell->name.text,
                     code.line + line - 1, advice.data);
    buf_release(&advice);
    return line;
}

static bool report(struct cell_build *build, struct cursor code)
{
    bool built = !blame_stray_command(build, code) && cell_build_report(build, code);

    explain_lost_variables(build);
    return built;
}

static bool run_source(struct cell_build *build, struct cursor code, const char *source,
                       bool is_snippet)
{
    return report(build, code) && cell_run_built(build, source, is_snippet);
}

/* Only the compiler can tell whether a program is complete, so it is first tried as written. */
static bool run_program(struct cell_build *build, struct cursor code, bool has_own_headers)
{
    struct parts parts = {0};
    char *as_written = compose_as_written(code, build->cell->name);
    const char *source = as_written;

    if (build->cell->notebook->definitions.current.all.count)
        take_apart(build->cell, code, true, &parts);
    build->is_plain_cpp = build->options->is_host_only && !strstr(code.at, "__global__");
    if ((parts.composition.launches_borrowed && !has_own_headers) ||
        (cell_build_try(build, source, BUILD_PROGRAM) == FAILURE_COMPILE &&
         parts.composition.borrows)) {
        source = parts.composition.source.data;
        build->is_plain_cpp = false;
        cell_build_try(build, source, BUILD_PROGRAM);
    }

    if (source != as_written)
        note_restarted_variables(build, &parts);

    bool ok = run_source(build, code, source, false);
    parts_release(&parts);
    free(as_written);
    return ok;
}

static void say_what_was_defined(struct cell *cell, const struct items *items, bool with_includes)
{
    struct buf text = BUF_INIT;
    size_t count = 0;

    for (size_t i = 0; i < items->count; i++) {
        const char *kind = definitions_kind_of(&items->items[i]);

        if (kind && (with_includes || items->items[i].kind != ITEM_INCLUDE) &&
            count++ < NAMES_MENTIONED) {
            buf_addf(&text, "%s%s ", text.length ? ", " : "",
                     items->items[i].kind == ITEM_OPERATOR ? "function" : kind);
            definitions_add_title(&items->items[i], &text);
        }
    }
    if (count > NAMES_MENTIONED)
        buf_addf(&text, " and %zu more", count - NAMES_MENTIONED);
    if (count)
        cell_say(cell, "Defined %s", text.data);
    buf_release(&text);
}

static bool check_definitions(struct cell_build *build, struct cursor code, const char *source)
{
    /* What they leave unused or undefined, a later cell may use or define. */
    flags_add(&build->flags, "rdc", "true");
    flags_add(&build->flags, "diag-suppress", "177,550");
    cell_build_try(build, source, BUILD_OBJECT);
    return report(build, code);
}

static bool has_inputs(const struct flags *flags)
{
    for (size_t i = 0; i < flags->count; i++)
        if (flags->items[i].kind == FLAG_INPUT)
            return true;
    return false;
}

static bool run_parts(struct cell_build *build, struct cursor code, struct parts *parts)
{
    struct cell *cell = build->cell;
    struct definitions *remembered = &cell->notebook->definitions;
    const char *source = parts->composition.source.data;

    if (parts->body.count) {
        /* Lifted definitions that this snippet does not use are there for later cells. */
        flags_add(&build->flags, "diag-suppress", "174,177,550");
        cell_build_try(build, source, BUILD_PROGRAM);
        note_restarted_variables(build, parts);
        if (!run_source(build, code, source, true))
            return false;
    } else if (parts->definitions.count) {
        if (!check_definitions(build, code, source))
            return false;
    } else if (has_inputs(&build->options->flags)) {
        return cell_usage_error(cell, "There is nothing to run: neither the cell nor the sources "
                                      "on its first line have a main.");
    }
    /* A cell that was meant to fail and did not is about to fail for that. */
    if (build->options->expect_error)
        return true;
    for (size_t i = 0; i < parts->body.count; i++) {
        struct item *item = &parts->body.items[i];

        set_add_all(&remembered->lost, &item->defines);
        if (item->outlives_main) {
            *APPEND(parts->definitions.items, parts->definitions.count) = *item;
            *item = (struct item){0};
        }
    }
    say_what_was_defined(cell, &parts->definitions, !parts->body.count);
    definitions_remember(remembered, cell->id, &parts->definitions);
    return true;
}

bool code_run(struct cell_build *build, struct cursor code)
{
    struct cell *cell = build->cell;
    struct parts parts = {0};
    bool has_own_headers, ok;

    cell_runner_warm_meanwhile(build);

    if (has_main(build, code.at, &has_own_headers)) {
        ok = run_program(build, code, has_own_headers);
        if (ok && !build->options->expect_error)
            definitions_remember(&cell->notebook->definitions, cell->id, &parts.definitions);
        return ok;
    }
    take_apart(cell, code, false, &parts);
    ok = run_parts(build, code, &parts);
    parts_release(&parts);
    return ok;
}
