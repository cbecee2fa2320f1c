/* Decides what of a cell of statements goes inside main. */
#include "source/compose/snippet.h"

#include "base/alloc.h"
#include "base/text.h"
#include "source/compose/libraries.h"
#include "source/compose/quiet.h"

#include <stdlib.h>

struct placing {
    struct quiet quiet; /* the cell's own items come first, so their numbers are their indices */
    struct set needed_outside; /* used by something that has to be at file scope */
    struct set locals;
    struct set changing; /* variables at file scope, which a statement may have assigned */
    struct set sharing;  /* classes with such a member */
    struct set routines; /* remembered functions and types, which a local name may hide */
    struct set *early;
    bool has_run_code, has_begun;
};

static bool can_change(const struct item *item)
{
    return item->kind == ITEM_VARIABLE || item->kind == ITEM_DEVICE_VARIABLE;
}

static void note_changing(const struct item *item, struct placing *state)
{
    if (can_change(item) ||
        (item->kind == ITEM_MACRO && set_overlaps(&item->names.uses, &state->changing)))
        set_add_all(&state->changing, &item->defines);
    if (item->has_shared_member)
        set_add_all(&state->sharing, &item->defines);
    for (size_t i = 0; i < item->included.parts.count; i++)
        note_changing(&item->included.parts.items[i], state);
}

/* What a macro among them uses is needed too. */
static void need_outside(struct placing *state, const struct set *uses)
{
    struct strv waiting = STRV_INIT;

    SET_FOREACH(uses, use)
        if (set_add(&state->needed_outside, names_plain(use)))
            strv_push(&waiting, names_plain(use));
    for (size_t next = 0; next < waiting.count; next++) {
        struct positions named = multimap_find(&state->quiet.by_name, waiting.items[next]);

        for (size_t i = 0; i < named.count; i++) {
            const struct item *item = state->quiet.items[named.items[i]].item;

            if (item->kind == ITEM_MACRO)
                SET_FOREACH(&item->names.uses, use)
                    if (set_add(&state->needed_outside, names_plain(use)))
                        strv_push(&waiting, names_plain(use));
        }
    }
    strv_release(&waiting);
}

static void survey_known(const struct items *known, struct placing *state, struct set *used)
{
    for (const struct item *item = known->items; item && item < known->items + known->count;
         item++) {
        quiet_add(&state->quiet, item);
        set_add_all(used, &item->names.uses);
        set_add_all(&state->needed_outside, &item->borrows);
        note_changing(item, state);
        if (item->kind >= ITEM_FUNCTION || item->is_class)
            set_add_all(&state->routines, &item->defines);
        if (item_is_variable(item) && item->is_declaration)
            set_add_all(&state->needed_outside, &item->defines);
    }
}

static bool must_be_outside(const struct item *item)
{
    return item->kind >= ITEM_DEVICE_VARIABLE || *item->scope || item->owner || item->is_template ||
           item->is_specialisation || item->needs_file_scope ||
           (item_is_variable(item) && item->is_declaration);
}

static bool reads_others(const struct item *item)
{
    SET_FOREACH(&item->effects.names, name)
        if (!set_has(&item->defines, name) && !libraries_is_quiet(name))
            return true;
    return false;
}

static void survey(struct items *cell, const struct items *known, struct placing *state)
{
    struct set used_by_known = {0};
    size_t first_statement = 0;
    bool lifts_code = false;

    for (size_t i = 0; i < cell->count; i++) {
        quiet_add(&state->quiet, &cell->items[i]);
        if (item_is_variable(&cell->items[i]) && cell->items[i].is_declaration)
            set_add_all(&state->needed_outside, &cell->items[i].defines);
    }
    survey_known(known, state, &used_by_known);
    quiet_add_headers(&state->quiet);
    set_remove_all(&used_by_known, &state->routines);
    for (size_t i = 0; i < cell->count; i++) {
        struct item *item = &cell->items[i];

        if (item->kind == ITEM_VARIABLE && item->is_read_only && quiet_holds(&state->quiet, i)) {
            item->kind = ITEM_CONSTANT;
            item->runs_code = false;
        }
    }
    while (cell->items[first_statement].kind > ITEM_RESULT)
        first_statement++;
    for (size_t i = cell->count; i-- > 0;) {
        const struct item *item = &cell->items[i];
        bool runs_first =
            i < first_statement && item_is_variable(item) && !quiet_holds(&state->quiet, i);

        /* Initialisers that do something keep their order, so those above a lifted one go too. */
        if ((item->kind == ITEM_CONSTANT && set_overlaps(&item->defines, &used_by_known)) ||
            (runs_first && lifts_code))
            set_add_all(&state->needed_outside, &item->defines);

        bool is_needed = set_overlaps(&item->defines, &state->needed_outside);
        lifts_code |= is_needed && i < first_statement && item_is_variable(item) &&
                      (runs_first || reads_others(item));
        if (must_be_outside(item) || is_needed ||
            (item->kind > ITEM_RESULT && item->kind != ITEM_MACRO && !item_is_variable(item)))
            need_outside(state, &item->names.uses);
    }
    set_release(&used_by_known);
}

/* Lifting it would run its initialiser before the statements that it may depend on. */
static bool depends_on_statements(const struct item *item, const struct placing *state)
{
    if (set_overlaps(&item->names.uses, &state->locals))
        return true;
    if (!state->has_run_code || !item_is_variable(item))
        return false;
    SET_FOREACH(&item->effects.names, name)
        if (set_has(&state->changing, name) && !set_has(&item->defines, name))
            return true;
    return item->runs_code ||
           (item->kind == ITEM_CONSTANT && set_overlaps(&item->names.uses, &state->sharing));
}

static enum item_place place_of(const struct item *item, bool is_loud, const struct placing *state)
{
    bool is_needed = set_overlaps(&item->defines, &state->needed_outside);

    if (item->kind <= ITEM_RESULT)
        return PLACE_MAIN;
    if (item->kind == ITEM_MACRO || (item->kind == ITEM_PRAGMA && strstr(item->text, "diag")))
        return state->has_begun && !item->is_branch ? PLACE_BOTH : PLACE_FILE;
    if (must_be_outside(item) || item->kind == ITEM_INCLUDE || item->kind == ITEM_PRAGMA)
        return PLACE_FILE;
    if (depends_on_statements(item, state) || (item->kind == ITEM_VARIABLE && !is_needed))
        return PLACE_MAIN;
    if (item->kind != ITEM_CONSTANT || is_needed)
        return PLACE_FILE;
    if ((is_loud && state->has_run_code) || set_overlaps(&item->defines, &state->routines))
        return PLACE_MAIN;
    /* At file scope, a constant named gamma or y1 would collide with the C library's. */
    return PLACE_MAIN_THEN_FILE;
}

static void place(struct item *item, size_t number, struct placing *state)
{
    bool is_loud = item_is_variable(item) && !quiet_holds(&state->quiet, number);

    item->place = place_of(item, is_loud, state);
    state->has_begun |= item->place != PLACE_FILE;
    if (item->place == PLACE_MAIN) {
        state->has_run_code |= item->kind <= ITEM_RESULT || is_loud;
        set_add_all(&state->locals, &item->defines);
        item->is_held_in_main =
            item_is_variable(item) && set_overlaps(&item->defines, &state->needed_outside);
        return;
    }
    if (is_loud && item->place == PLACE_FILE && state->has_run_code)
        set_add_all(state->early, &item->defines);
    if (item->kind == ITEM_MACRO && set_overlaps(&item->names.uses, &state->locals))
        set_add_all(&state->locals, &item->defines);
    note_changing(item, state);
}

bool snippet_place(struct items *cell, const struct items *known, struct set *early)
{
    struct placing state = {.early = early};

    if (!items_count_statements(cell))
        return false;
    survey(cell, known, &state);
    for (size_t i = 0; i < cell->count; i++)
        place(&cell->items[i], i, &state);
    set_release(&state.changing);
    set_release(&state.sharing);
    set_release(&state.routines);
    set_release(&state.needed_outside);
    set_release(&state.locals);
    quiet_release(&state.quiet);
    return true;
}

void snippet_place_apart(struct items *cell, struct cell_name name, struct set *early)
{
    int line = cell->count ? cell->items[cell->count - 1].last_line : 1;

    if (!items_count_statements(cell))
        items_add_blank(cell, ITEM_STATEMENT, name, line);
    snippet_place(cell, &(struct items){0}, early);
    for (size_t i = 0; i < cell->count; i++)
        if (cell->items[i].place == PLACE_MAIN_THEN_FILE)
            cell->items[i].place = PLACE_MAIN;
}
