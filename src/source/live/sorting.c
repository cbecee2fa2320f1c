/* A constant is written anew in each cell, so it has to come out the same each time. */
#include "source/live/sorting.h"

#include "base/alloc.h"
#include "base/text.h"
#include "source/compose/quiet.h"
#include "source/compose/snippet.h"

static void give_serials(struct items *items)
{
    static size_t latest;

    for (size_t i = 0; i < items->count; i++)
        if (!items->items[i].serial)
            items->items[i].serial = ++latest;
}

/* A macro that names a variable stands for it. */
static void spread(const struct item *item, struct set *changing)
{
    if (item->kind == ITEM_MACRO && set_overlaps(&item->names.uses, changing))
        set_add_all(changing, &item->defines);
}

static void note_changing(const struct item *item, struct set *changing)
{
    spread(item, changing);
    if (item->kind == ITEM_VARIABLE || item->kind == ITEM_DEVICE_VARIABLE)
        set_add_all(changing, &item->defines);
    else if (item->kind == ITEM_CONSTANT)
        set_remove_all(changing, &item->defines);
}

static void sort_constants(struct items *cell, const struct items *known, const struct set *locals)
{
    struct quiet quiet = {0};
    struct set changing = {0};

    for (size_t i = 0; i < cell->count; i++)
        quiet_add(&quiet, &cell->items[i]);
    for (size_t i = 0; i < known->count; i++) {
        quiet_add(&quiet, &known->items[i]);
        note_changing(&known->items[i], &changing);
    }
    quiet_add_headers(&quiet);
    set_add_all(&changing, locals);
    for (size_t i = 0; i < cell->count; i++) {
        struct item *item = &cell->items[i];

        if (item->kind == ITEM_VARIABLE || item->kind == ITEM_CONSTANT)
            set_remove_all(&changing, &item->defines);
        if ((item->kind == ITEM_VARIABLE || item->kind == ITEM_CONSTANT) && item->is_read_only &&
            !item->is_declaration && !text_has_word(item->text, "constexpr")) {
            item->is_read_only =
                quiet_holds(&quiet, i) && !set_overlaps(&item->names.uses, &changing);
            item->kind = item->is_read_only ? ITEM_CONSTANT : ITEM_VARIABLE;
            item->runs_code &= !item->is_read_only;
        }
        /* As in sizeof, which later cells will meet at file scope. */
        SET_FOREACH(&item->names.uses, name)
            if (item->kind == ITEM_CONSTANT && set_has(locals, name) &&
                !set_has(&item->defines, name))
                set_add(&item->borrows, name);
        note_changing(item, &changing);
    }
    set_release(&changing);
    quiet_release(&quiet);
}

static void add_empty_statement(struct items *cell)
{
    const struct item *last = &cell->items[cell->count - 1];
    struct item statement = {.kind = ITEM_STATEMENT,
                             .cell = last->cell,
                             .line = last->last_line,
                             .last_line = last->last_line,
                             .text = xstrdup(""),
                             .scope = xstrdup(""),
                             .qualifier = xstrdup("")};

    items_take(cell, &statement);
}

/* At file scope a lambda would not capture them, and an array could not take its size from one. */
static bool needs_main(const struct item *item, const struct set *locals)
{
    if (item->kind != ITEM_VARIABLE || item->is_declaration)
        return false;
    SET_FOREACH(&item->names.uses, name)
        if (set_has(locals, name) && !set_has(&item->defines, name))
            return true;
    return item->needs_function;
}

enum cell_role sorting_place(struct items *cell, struct items *known,
                             const struct variables *variables, struct set *early)
{
    struct set locals = {0};
    bool is_snippet = false;

    for (size_t i = 0; i < variables->count; i++)
        if (variables->items[i].place == VARIABLE_LOCAL)
            set_add(&locals, variables->items[i].name);
    for (size_t i = 0; i < known->count; i++)
        spread(&known->items[i], &locals);
    for (size_t i = 0; i < cell->count; i++)
        spread(&cell->items[i], &locals);
    sort_constants(cell, known, &locals);
    for (size_t i = 0; i < cell->count; i++)
        is_snippet |= needs_main(&cell->items[i], &locals);
    if (is_snippet && !items_count_statements(cell))
        add_empty_statement(cell);
    give_serials(known);
    give_serials(cell);
    set_release(&locals);
    return snippet_place(cell, known, early) ? ROLE_SNIPPET : ROLE_DEFINITIONS;
}

/* A function that has come to use it since would have it lifted. */
static bool was_local(const struct item *item, const struct variables *variables)
{
    const struct variable *local =
        item->kind == ITEM_VARIABLE
            ? variables_find_local(variables, set_next(&item->defines, NULL))
            : NULL;

    return local && text_equal(local->cell.text, item->cell.text);
}

void sorting_keep_statements(struct items *cell, const struct variables *variables)
{
    struct items kept = {0};

    if (cell->count && !items_count_statements(cell))
        add_empty_statement(cell);
    for (struct item *item = cell->items; item && item < cell->items + cell->count; item++) {
        if (item->kind <= ITEM_RESULT || item->place == PLACE_MAIN_THEN_FILE ||
            was_local(item, variables))
            item->place = PLACE_MAIN;
        if (item->place == PLACE_MAIN)
            items_take(&kept, item);
    }
    items_release(cell);
    *cell = kept;
}
