/* A cell's code, whichever it is: a program, a snippet, or definitions to remember. */
#include "notebook/execute/code.h"

#include "base/files.h"
#include "notebook/execute/cell_run.h"
#include "notebook/execute/cell_runner.h"
#include "notebook/execute/defining.h"
#include "notebook/execute/for_python.h"
#include "notebook/execute/surprises.h"
#include "source/cell/file_kind.h"
#include "source/cell/mistakes.h"
#include "source/compose/compose.h"
#include "source/compose/order.h"
#include "source/compose/split.h"
#include "source/cxx/includes.h"

#include <stdlib.h>
#include <string.h>

enum { NAMES_MENTIONED = 8 };

static bool file_has_main(const char *path)
{
    struct buf text = BUF_INIT;
    bool found = path && file_read(path, &text) && split_has_main(buf_text(&text));

    buf_release(&text);
    return found;
}

/* Whether it has a main, perhaps in a file that it includes or names; and whether it includes any.
 */
static bool has_main(const struct cell_build *build, const char *code, bool *has_own_headers)
{
    struct strv quoted = STRV_INIT;
    bool found = split_has_main(code);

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

/* What remembered code misses is supplied to every later cell, and is worth saying once. */
static void drop_known_notes(struct compilation *compilation, struct set *known, bool adds)
{
    struct strv kept = STRV_INIT;

    for (size_t i = 0; i < compilation->notes.count; i++) {
        const char *note = compilation->notes.items[i];

        if (i < compilation->first_supplied ||
            (adds ? set_add(known, note) : !set_has(known, note)))
            strv_push(&kept, note);
    }
    strv_release(&compilation->notes);
    compilation->notes = kept;
}

bool code_report(const struct composed *composed)
{
    struct cell_build *build = composed->build;

    drop_known_notes(&build->compilation, &build->cell->notebook->definitions.supplied,
                     composed->lineup.role != ROLE_PROGRAM && !build->options->is_test);

    bool built =
        !blame_stray_command(build, composed->code) && cell_build_report(build, composed->code);

    surprises_explain_undeclared(composed);
    return built;
}

/* The cell no longer defines what it did when it last ran. */
static void remember_nothing(struct cell *cell)
{
    struct definitions *remembered = &cell->notebook->definitions;
    struct lineup lineup = {.cell = &(struct items){0}, .cell_id = cell->id};

    order_arrange(&lineup, &remembered->current);
    definitions_remember(remembered, &lineup);
    order_release(&lineup);
}

/* Only the compiler can tell whether a program is complete, so it is first tried as written. */
static bool run_program(struct cell_build *build, struct cursor code, bool has_own_headers)
{
    struct composed composed = {.build = build, .code = code};
    char *as_written = compose_as_written(code, build->cell->name);
    const char *source = as_written;
    bool may_borrow = build->cell->notebook->definitions.current.count;

    if (may_borrow)
        composed_begin(&composed, build, code, true);
    build->is_plain_cpp = build->options->is_host_only && !strstr(code.at, "__global__");
    if ((composed_launches_borrowed(&composed) && !has_own_headers) ||
        (cell_build_try(build, source, BUILD_PROGRAM) == FAILURE_COMPILE &&
         composed_borrows(&composed))) {
        build->is_plain_cpp = false;
        composed_build(&composed);
        source = composed.source;
        build->cell->notebook->answers.has_borrowed = true;
        surprises_note_run(&composed);
    }

    bool ok = code_report(&composed) && cell_run_built(build, source, false);
    composed_end(&composed);
    free(as_written);
    if (ok && !build->options->expect_error)
        remember_nothing(build->cell);
    return ok;
}

static void say_what_was_defined(struct cell *cell, const struct items *items, bool with_includes)
{
    struct buf text = BUF_INIT;
    struct set said = {0};
    size_t count = 0;

    for (size_t i = 0; i < items->count; i++) {
        const struct item *item = &items->items[i];
        const char *kind = definitions_kind_of(item);
        struct buf title = BUF_INIT;

        if (!kind || item->place == PLACE_MAIN || (!with_includes && item->kind == ITEM_INCLUDE))
            continue;
        buf_addf(&title, "%s ", item->kind == ITEM_OPERATOR ? "function" : kind);
        definitions_add_title(item, &title);
        if (set_add(&said, title.data) && count++ < NAMES_MENTIONED)
            buf_addf(&text, "%s%s", text.length ? ", " : "", title.data);
        buf_release(&title);
    }
    if (count > NAMES_MENTIONED)
        buf_addf(&text, " and %zu more", count - NAMES_MENTIONED);
    if (count)
        cell_say(cell, "Defined %s", text.data);
    set_release(&said);
    buf_release(&text);
}

static bool check_definitions(struct composed *composed)
{
    if (for_python_vouch(composed))
        return true;
    /* What they leave unused or undefined, a later cell may use or define. */
    flags_add(&composed->build->own_flags, "rdc", "true");
    flags_add(&composed->build->own_flags, "diag-suppress", "177,550");
    composed_build(composed);
    return code_report(composed);
}

static bool run_composed(struct composed *composed)
{
    /* Lifted definitions that this cell does not use are there for later cells. */
    flags_add(&composed->build->own_flags, "diag-suppress", "174,177,550");
    composed_build(composed);
    surprises_note_run(composed);
    return code_report(composed) &&
           cell_run_built(composed->build, composed->source, composed->lineup.role == ROLE_SNIPPET);
}

static bool has_inputs(const struct flags *flags)
{
    for (size_t i = 0; i < flags->count; i++)
        if (flags->items[i].kind == FLAG_INPUT)
            return true;
    return false;
}

void code_remember(const struct composed *composed)
{
    struct cell *cell = composed->build->cell;
    struct definitions *remembered = &cell->notebook->definitions;

    for (size_t i = 0; i < composed->items.count; i++)
        if (composed->items.items[i].place == PLACE_MAIN && !composed->live)
            set_add_all(&remembered->lost, &composed->items.items[i].defines);
    defining_note(composed);
    surprises_note_swept(composed);
    say_what_was_defined(cell, &composed->items, composed->lineup.role == ROLE_DEFINITIONS);
    definitions_remember(remembered, &composed->lineup);
}

static bool run_without_main(struct cell_build *build, struct cursor code)
{
    struct composed composed;
    bool ok = true;

    composed_begin(&composed, build, code, false);
    if (composed.lineup.role == ROLE_SNIPPET)
        ok = run_composed(&composed);
    else if (!composed.is_empty)
        ok = check_definitions(&composed);
    else if (has_inputs(&build->options->flags))
        ok = cell_usage_error(build->cell, "There is nothing to run: neither the cell nor the "
                                           "sources on its first line have a main.");
    /* A cell that was meant to fail and did not is about to fail for that. */
    if (ok && !build->options->expect_error)
        code_remember(&composed);
    composed_end(&composed);
    return ok;
}

static bool run_test(struct cell_build *build, struct cursor code)
{
    struct composed composed;

    composed_begin_test(&composed, build, code, code_has_main(build, code.at));

    bool ok = run_composed(&composed);
    composed_end(&composed);
    if (ok)
        remember_nothing(build->cell);
    return ok;
}

bool code_has_main(const struct cell_build *build, const char *code)
{
    bool unused;

    return has_main(build, code, &unused);
}

bool code_run(struct cell_build *build, struct cursor code)
{
    bool has_own_headers;

    if (build->options->is_test)
        return run_test(build, code);
    cell_runner_warm_meanwhile(build);
    return has_main(build, code.at, &has_own_headers) ? run_program(build, code, has_own_headers)
                                                      : run_without_main(build, code);
}
