/* A cell's code together with the remembered definitions, and the building of that one file. */
#include "notebook/execute/composed.h"

#include "base/installed.h"
#include "notebook/execute/cautions.h"
#include "notebook/execute/culprits.h"
#include "report/failure/diagnostics.h"
#include "source/compose/compose.h"
#include "source/compose/order.h"
#include "source/compose/snippet.h"
#include "source/compose/split.h"
#include "source/compose/unfinished.h"
#include "source/live/module_source.h"
#include "source/live/needs.h"
#include "source/live/sorting.h"

#include <stdlib.h>
#include <string.h>

/* Each round leaves out at least one broken definition, and costs a build. */
enum { MOST_ROUNDS = 8 };

/* One flag to a line. */
static char *describe_circumstances(const struct cell_build *build)
{
    const char *const variables[] = {getenv("NVCC_PREPEND_FLAGS"), getenv("NVCC_APPEND_FLAGS")};
    const struct sweep_grid *sweep = &build->options->sweep;
    struct strv words = STRV_INIT;
    struct buf text = BUF_INIT;

    strv_push(&words, build->target.device->name);
    for (size_t i = 0; i < build->flags.count; i++)
        strv_pushf(&words, "%s %s", build->flags.items[i].name ? build->flags.items[i].name : "",
                   build->flags.items[i].value ? build->flags.items[i].value : "");
    if (flags_debug_device(&build->own_flags))
        strv_push(&words, "for the debugger");
    for (size_t axis = 0; axis < sweep->count; axis++)
        for (size_t i = 0; i < sweep->axes[axis].values.count; i++)
            strv_pushf(&words, "D %s=%s", sweep->axes[axis].name,
                       sweep->axes[axis].values.items[i]);
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        strv_split(&words, variables[i] ? variables[i] : "", " ");
    strv_join(&words, "\n", &text);
    strv_release(&words);
    return buf_detach(&text);
}

static bool has_unread_code(const struct flags *flags)
{
    for (size_t i = 0; i < flags->count; i++)
        if (flags->items[i].kind == FLAG_INPUT || flag_is(&flags->items[i], "include") ||
            flag_is(&flags->items[i], "L"))
            return true;
    return false;
}

static char *result_helper_for(const struct composed *composed)
{
    const struct items *items = &composed->items;

    return composed->lineup.role == ROLE_SNIPPET && !composed->hides_result && items->count &&
                   items->items[items->count - 1].kind == ITEM_RESULT
               ? installed_text("runtime/include/jc_result.h")
               : NULL;
}

/* Returns whether the source is another than before. */
static bool recompose(struct composed *composed)
{
    char *before = composed->source, *helper = result_helper_for(composed);
    char *preamble = composed->live ? installed_text("runtime/include/jc_live.h")
                     : composed->build->options->is_test
                         ? installed_text("runtime/include/jc_test.h")
                         : NULL;
    struct additions additions = {.result_helper = helper,
                                  .preamble = preamble,
                                  .is_for_debugger = flags_find(&composed->build->own_flags, "G")};

    selection_release(&composed->selection);
    if (composed->live)
        live_module_clear(composed->live);
    order_release(&composed->lineup);
    if (composed->build->options->is_test)
        merger_line_up(&composed->merger, &composed->lineup);
    else
        order_arrange(&composed->lineup, &composed->known->current);
    if (composed->live) {
        needs_select(composed->live, &composed->lineup, &composed->selection);
        composed->source = module_source_write(composed->live, &composed->selection, &additions);
    } else {
        selection_choose(&composed->selection);
        composed->source = compose(&composed->selection, &additions);
    }

    bool differs = !text_equal(before, composed->source);
    free(preamble);
    free(helper);
    free(before);
    return differs;
}

void composed_rewrite(struct composed *composed)
{
    recompose(composed);
}

static void split(struct composed *composed, struct cell_build *build, struct cursor code,
                  const char *cell_id)
{
    struct cell *cell = build->cell;
    const char *id = cell_id && *cell_id ? cell_id : NULL;
    struct header_finder headers = definitions_header_finder(&build->flags);
    struct definitions *known = build->options->is_test ? answers_read(&cell->notebook->answers)
                                                        : &cell->notebook->definitions;
    struct surroundings surroundings = {&known->current, id, &headers,
                                        build->options->is_test ? &cell->notebook->answers.programs
                                                                : NULL};

    *composed =
        (struct composed){.build = build,
                          .known = known,
                          .code = code,
                          .items = split_items(code, cell->name, &surroundings),
                          .lineup = {.cell = &composed->items, .cell_id = id, .role = ROLE_PROGRAM},
                          .circumstances = describe_circumstances(build)};
    composed->is_empty = !composed->items.count;
    if (composed->is_empty && id)
        split_add_placeholder(&composed->items, cell->name, id);
    composed->selection = (struct selection){.lineup = &composed->lineup,
                                             .circumstances = composed->circumstances,
                                             .has_unread_code = has_unread_code(&build->flags)};
}

void composed_begin(struct composed *composed, struct cell_build *build, struct cursor code,
                    bool is_program)
{
    split(composed, build, code, build->cell->id);
    if (!is_program)
        composed->lineup.role =
            snippet_place(&composed->items, &composed->known->current, &composed->early)
                ? ROLE_SNIPPET
                : ROLE_DEFINITIONS;
    recompose(composed);
}

void composed_begin_test(struct composed *composed, struct cell_build *build, struct cursor code,
                         bool may_have_main)
{
    struct answers *answers = &build->cell->notebook->answers;
    struct items *items = &composed->items;

    /* What the cell defined before it became a test is gone. */
    answers_add(answers, (struct cursor){"", 1}, build->cell->name, build->cell->id, false);
    split(composed, build, code, build->cell->id);

    bool has_own_main = split_has_main(code.at);
    bool is_main_elsewhere = may_have_main && !has_own_main && !items_count_statements(items);

    /* A file that the test includes may be an answer with a main. */
    for (size_t i = 0; i < items->count && !is_main_elsewhere; i++)
        items->items[i].contained = "main";
    if (!has_own_main && !is_main_elsewhere) {
        snippet_place_apart(items, build->cell->name, &composed->early);
        composed->lineup.role = ROLE_SNIPPET;
    }
    merger_make(&composed->merger, items, &composed->known->current, &answers->programs,
                &composed->selection);
    composed->selection.is_wanted = composed->merger.is_wanted;
    cell_notes(build->cell, &composed->merger.notes);
    recompose(composed);
}

void composed_begin_live(struct composed *composed, struct cell_build *build, struct cursor code,
                         struct live_module *module, bool is_replay)
{
    split(composed, build, code, is_replay ? NULL : build->cell->id);
    composed->live = module;
    composed->lineup.role = sorting_place(&composed->items, &composed->known->current,
                                          &module->contents->variables, &composed->early);
    if (is_replay) {
        sorting_keep_statements(&composed->items, &module->contents->variables);
        set_release(&composed->early);
        composed->lineup.role = ROLE_SNIPPET;
    }
    module->cautions.links_nothing |= build->needs_all_code;
    recompose(composed);
}

void composed_record_export(const struct composed *composed)
{
    struct cell_build *build = composed->build;
    struct last_program *program = &build->cell->notebook->last_program;
    struct selection whole = {&composed->lineup, composed->circumstances,
                              composed->selection.has_unread_code,
                              composed->selection.keeps_large_headers, .is_wanted = NULL};
    char *helper = result_helper_for(composed);

    selection_choose(&whole);

    char *source = compose(&whole, &(struct additions){.result_helper = helper});
    export_record(program, source, &build->compilation, &build->own_flags);
    for (size_t i = 0; i < composed->live->used.count; i++) {
        const struct variable *used =
            live_module_variable(composed->live, composed->live->used.items[i]);

        if (used->place == VARIABLE_LOCAL)
            xreplace(&program->live_variable, used->name);
    }
    selection_release(&whole);
    free(source);
    free(helper);
}

static enum build_product product_of(const struct composed *composed)
{
    if (composed->live && !composed->builds_only_object)
        return BUILD_LIVE_MODULE;
    return composed->lineup.role == ROLE_DEFINITIONS ? BUILD_OBJECT : BUILD_PROGRAM;
}

static bool fails(struct composed *composed)
{
    struct cell_build *build = composed->build;

    while (cell_build_try(build, composed->source, product_of(composed)) == FAILURE_COMPILE &&
           composed->live &&
           cautions_learn(composed->live, &composed->items, &build->compilation.messages) &&
           recompose(composed))
        continue;
    return build->failure == FAILURE_COMPILE;
}

/* The latest try's, with places as CELL:LINE. To be freed. */
static char *tidy_messages(const struct cell_build *build)
{
    struct buf messages = BUF_INIT;

    buf_adds(&messages, "");
    diagnostics_tidy(buf_text(&build->compilation.messages),
                     &(struct diagnostics_rules){.scratch = build->cell->notebook->scratch.path},
                     &messages);
    return buf_detach(&messages);
}

/* Puts in place of the compiler's messages one about the cell's own end, if that is the cause. */
static bool blame_unfinished(struct composed *composed)
{
    struct buf *messages = &composed->build->compilation.messages, error = BUF_INIT;
    int line = composed->lineup.role == ROLE_PROGRAM
                   ? 0
                   : unfinished_find(composed->code, &composed->items, &error);

    if (line) {
        buf_truncate(messages, 0);
        buf_addf(messages, "%s:%d: error: %s\n", composed->build->cell->name.text, line,
                 error.data);
    }
    buf_release(&error);
    return line;
}

/* Without the text that shows the value, an error is in the user's words alone. */
static bool fails_without_result(struct composed *composed)
{
    const struct item *last = &composed->items.items[composed->items.count - 1];
    char *messages = tidy_messages(composed->build);
    char *syntax_error = diagnostics_find_error(messages, "expected");
    bool is_helpers = strstr(messages, COMPOSE_OUR_FILE);
    bool is_ours = is_helpers || syntax_error || text_has_word(messages, "jc_result_sink") ||
                   strstr(messages, "comma");

    free(syntax_error);
    free(messages);
    if (composed->hides_result || last->kind != ITEM_RESULT || !is_ours)
        return true;
    composed->hides_result = true;
    recompose(composed);
    if (fails(composed))
        return true;
    if (is_helpers && !composed->build->failure)
        cell_note(
            composed->build->cell,
            "the value at %s:%d is of a type that cannot be shown. Print its parts, or end the "
            "line with a semicolon.",
            last->cell.text, last->line);
    return false;
}

/* A large header brings in many others, whose names a cell may have come to rely on. */
static bool may_lack_library(const struct composed *composed)
{
    char *error = diagnostics_find_error(buf_text(&composed->build->compilation.messages), NULL);
    const char *text = error && strstr(error, "error") ? strstr(error, "error") : "";
    bool may = strstr(text, "std") || strstr(text, "'cu") || strstr(text, "\"cu") ||
               strstr(text, "CU") || strstr(text, "__") || strstr(text, "incomplete") ||
               set_has(&composed->selection.uses, "std");

    free(error);
    for (size_t i = 0; i < composed->lineup.count; i++)
        may |= composed->selection.needs[i] == NEED_NONE &&
               composed->lineup.entries[i].item->included.paths.count;
    return composed->selection.lacks_large_header && may;
}

/* If that fails too, it is the first try's errors that count. */
static bool fails_loosely(struct composed *composed)
{
    struct cell_build *build = composed->build;
    struct buf messages = BUF_INIT;
    bool still_fails;

    buf_adds(&messages, buf_text(&build->compilation.messages));
    composed->selection.keeps_large_headers = may_lack_library(composed);
    composed->lineup.is_loose = true;
    still_fails = !recompose(composed) || fails(composed);
    if (still_fails) {
        composed->lineup.is_loose = composed->selection.keeps_large_headers = false;
        recompose(composed);
        buf_truncate(&build->compilation.messages, 0);
        buf_adds(&build->compilation.messages, buf_text(&messages));
    }
    buf_release(&messages);
    return still_fails;
}

static bool drops_culprits(struct composed *composed)
{
    char *messages = tidy_messages(composed->build);
    bool found = culprits_blame(&composed->selection, messages, composed->build->cell->name.text);

    free(messages);
    return found && recompose(composed);
}

/* The result was left out only to see clearly what else was wrong. */
static bool restores_result(struct composed *composed)
{
    if (!composed->hides_result || composed->build->failure)
        return false;
    composed->hides_result = false;
    return recompose(composed);
}

/* After a failure. Returns whether there is another source to try. */
static bool tries_otherwise(struct composed *composed)
{
    if (blame_unfinished(composed) ||
        (composed->lineup.role == ROLE_SNIPPET && !fails_without_result(composed)))
        return false;
    return fails_loosely(composed) ? drops_culprits(composed) : restores_result(composed);
}

void composed_build(struct composed *composed)
{
    for (int round = 1;; round++) {
        bool failed = fails(composed);

        if (round == MOST_ROUNDS ||
            !(failed ? tries_otherwise(composed) : restores_result(composed)))
            break;
    }
    if (composed->build->failure != FAILURE_INTERRUPT)
        culprits_note(composed->build->cell, &composed->selection);
}

bool composed_borrows(const struct composed *composed)
{
    for (size_t i = 0; i < composed->lineup.count; i++)
        if (!composed->lineup.entries[i].is_own && selection_keeps(&composed->selection, i))
            return true;
    return false;
}

bool composed_launches_borrowed(const struct composed *composed)
{
    struct set launched = {0};
    bool found = false;

    for (size_t i = 0; i < composed->items.count; i++)
        set_add_all(&launched, &composed->items.items[i].names.launches);
    /* A prototype uses its own name; anything else that the cell defines is its own. */
    for (size_t i = 0; i < composed->items.count; i++)
        if (!composed->items.items[i].is_declaration)
            set_remove_all(&launched, &composed->items.items[i].defines);
    for (size_t i = 0; i < composed->lineup.count; i++)
        found |= !composed->lineup.entries[i].is_own &&
                 composed->lineup.entries[i].item->kind != ITEM_MACRO &&
                 set_overlaps(&composed->lineup.entries[i].item->defines, &launched);
    set_release(&launched);
    return found;
}

void composed_end(struct composed *composed)
{
    free(composed->source);
    free(composed->circumstances);
    selection_release(&composed->selection);
    order_release(&composed->lineup);
    merger_release(&composed->merger);
    set_release(&composed->early);
    items_release(&composed->items);
}
