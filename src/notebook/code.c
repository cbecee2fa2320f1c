/* A cell's code, whichever it is: a program, a snippet, or definitions to remember. */
#include "notebook/code.h"

#include "base/files.h"
#include "base/support.h"
#include "notebook/file_magics.h"
#include "notebook/running.h"
#include "report/diagnostics.h"
#include "source/compose.h"
#include "source/includes.h"
#include "source/mistakes.h"
#include "source/snippet.h"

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
    char *path = support_path("runtime/include/jc_result.h");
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
static void note_restarted_variables(const struct building *building, const struct parts *parts)
{
    struct notebook *notebook = building->cell->notebook;
    struct set own = {0};

    if (building->failure || building->options->compile_only)
        return;
    for (size_t i = 0; i < parts->definitions.count; i++)
        set_add_all(&own, &parts->definitions.items[i].defines);
    SET_FOREACH(&parts->composition.variables, name)
        if (!set_add(&notebook->variables_run, name) && !set_has(&own, name) &&
            set_add(&notebook->variables_noted, name))
            cell_note(building->cell,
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
static bool has_main(const struct building *building, const char *code, bool *has_own_headers)
{
    struct flags unused = {0};
    struct strv quoted = STRV_INIT;
    bool found = items_has_main(code);

    includes_scan(code, strlen(code), &unused, &quoted);
    *has_own_headers = quoted.count || flags_find(&building->flags, "include") ||
                       flags_find(&building->flags, "I");
    for (size_t i = 0; i < quoted.count && !found; i++) {
        char *path = compilation_find_header(&building->flags, ".", quoted.items[i]);
        found = file_has_main(path);
        free(path);
    }
    for (size_t i = 0; i < building->options->flags.count && !found; i++) {
        const struct flag *flag = &building->options->flags.items[i];

        found = flag->kind == FLAG_INPUT && file_magics_holds_code(flag->value) &&
                file_has_main(flag->value);
    }
    strv_release(&quoted);
    flags_release(&unused);
    return found;
}

static void explain_lost_variables(const struct building *building)
{
    struct cell *cell = building->cell;

    if (building->failure != FAILURE_COMPILE)
        return;
    SET_FOREACH(&cell->notebook->definitions.lost, name)
        if (diagnostics_say_undefined(buf_text(&cell->outcome->text), name))
            buf_addf(&cell->outcome->text,
                     "%s was a local variable of an earlier cell. Each cell runs as a fresh "
                     "process, so only definitions carry over: set it up again in this cell.\n",
                     name);
}

/* What compilers make of a magic or a command would only puzzle. */
static bool blame_stray_command(const struct building *building, struct cursor code)
{
    struct buf advice = BUF_INIT;
    int line = building->failure == FAILURE_COMPILE && !mistakes_is_python(code.at)
                   ? mistakes_stray_command(code.at, &advice)
                   : 0;

    if (line)
        outcome_fail(building->cell->outcome, FAILURE_COMPILE, "%s:%d: %s",
                     building->cell->name.text, code.line + line - 1, advice.data);
    buf_release(&advice);
    return line;
}

static bool report(struct building *building, struct cursor code)
{
    bool built = !blame_stray_command(building, code) && building_report(building, code);

    explain_lost_variables(building);
    return built;
}

static bool run_source(struct building *building, struct cursor code, const char *source,
                       bool is_snippet)
{
    if (!report(building, code))
        return false;
    export_record(&building->cell->notebook->last_program, source, &building->compilation);
    return building->options->compile_only || running_built_program(building, is_snippet);
}

/* Only the compiler can tell whether a program is complete, so it is first tried as written. */
static bool run_program(struct building *building, struct cursor code, bool has_own_headers)
{
    struct parts parts = {0};
    char *as_written = compose_as_written(code, building->cell->name);
    const char *source = as_written;

    if (building->cell->notebook->definitions.current.all.count)
        take_apart(building->cell, code, true, &parts);
    building->is_plain_cpp = building->options->is_host_only && !strstr(code.at, "__global__");
    if ((parts.composition.launches_borrowed && !has_own_headers) ||
        (building_try(building, source, BUILD_PROGRAM) == FAILURE_COMPILE &&
         parts.composition.borrows)) {
        source = parts.composition.source.data;
        building->is_plain_cpp = false;
        building_try(building, source, BUILD_PROGRAM);
    }

    if (source != as_written)
        note_restarted_variables(building, &parts);

    bool ok = run_source(building, code, source, false);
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

static bool check_definitions(struct building *building, struct cursor code, const char *source)
{
    /* What they leave unused or undefined, a later cell may use or define. */
    flags_add(&building->flags, "rdc", "true");
    flags_add(&building->flags, "diag-suppress", "177,550");
    building_try(building, source, BUILD_OBJECT);
    return report(building, code);
}

static bool has_inputs(const struct flags *flags)
{
    for (size_t i = 0; i < flags->count; i++)
        if (flags->items[i].kind == FLAG_INPUT)
            return true;
    return false;
}

static bool run_parts(struct building *building, struct cursor code, struct parts *parts)
{
    struct cell *cell = building->cell;
    struct definitions *remembered = &cell->notebook->definitions;
    const char *source = parts->composition.source.data;

    if (parts->body.count) {
        /* Lifted definitions that this snippet does not use are there for later cells. */
        flags_add(&building->flags, "diag-suppress", "174,177,550");
        building_try(building, source, BUILD_PROGRAM);
        note_restarted_variables(building, parts);
        if (!run_source(building, code, source, true))
            return false;
    } else if (parts->definitions.count) {
        if (!check_definitions(building, code, source))
            return false;
    } else if (has_inputs(&building->options->flags)) {
        return cell_usage_error(cell, "There is nothing to run: neither the cell nor the sources "
                                      "on its first line have a main.");
    }
    /* A cell that was meant to fail and did not is about to fail for that. */
    if (building->options->expect_error)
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

bool code_run(struct building *building, struct cursor code)
{
    struct cell *cell = building->cell;
    struct parts parts = {0};
    bool has_own_headers, ok;

    if (has_main(building, code.at, &has_own_headers)) {
        ok = run_program(building, code, has_own_headers);
        if (ok && !building->options->expect_error)
            definitions_remember(&cell->notebook->definitions, cell->id, &parts.definitions);
        return ok;
    }
    take_apart(cell, code, false, &parts);
    ok = run_parts(building, code, &parts);
    parts_release(&parts);
    return ok;
}
