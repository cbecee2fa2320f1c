/* Notes on what one file would do and a notebook's user may not expect. */
#include "notebook/execute/surprises.h"

#include "base/text.h"
#include "report/failure/diagnostics.h"
#include "source/cxx/stores.h"

#include <stdlib.h>
#include <string.h>

static const struct item *needed_at(const struct composed *composed, size_t position)
{
    return composed->selection.needs[position] == NEED_SURELY
               ? composed->lineup.entries[position].item
               : NULL;
}

static bool can_change(const struct item *item)
{
    return item && (item->kind == ITEM_VARIABLE || item->kind == ITEM_DEVICE_VARIABLE);
}

static void scan(const struct item *item, const struct set *variables, struct stores *stores)
{
    struct set spelled = {0};

    SET_FOREACH(&item->names.uses, use)
        if (set_has(variables, names_plain(use)) && !set_has(&item->defines, use))
            set_add(&spelled, names_plain(use));
    if (spelled.members)
        stores_scan(item->text, &spelled, stores);
    set_release(&spelled);
}

/* The statements come first, since they say what happens first. */
static void find_stores(const struct composed *composed, struct stores *stores)
{
    const struct items *cell = &composed->items;
    struct set variables = {0};
    bool takes_references = false;

    for (size_t i = 0; i < composed->lineup.count; i++) {
        const struct item *item = needed_at(composed, i);

        if (can_change(item))
            set_add_all(&variables, &item->defines);
        takes_references |= item && item->signature && strchr(item->signature, '&');
    }
    for (size_t i = 0; i < cell->count; i++)
        if (cell->items[i].place == PLACE_MAIN || set_has(&cell->items[i].defines, "main"))
            scan(&cell->items[i], &variables, stores);

    struct set overwritten = stores->overwritten;
    stores->overwritten = (struct set){0};
    for (size_t i = 0; i < composed->lineup.count; i++)
        if (needed_at(composed, i))
            scan(needed_at(composed, i), &variables, stores);
    set_release(&stores->overwritten);
    stores->overwritten = overwritten;
    for (size_t i = 0; i < composed->lineup.count; i++) {
        const struct item *item = needed_at(composed, i);

        if (can_change(item) && (!item->is_scalar || takes_references) &&
            set_overlaps(&item->defines, &stores->handed))
            set_add_all(&stores->stored, &item->defines);
    }
    set_release(&variables);
}

/* A remembered variable looks as if it had kept the value that an earlier cell gave it. */
static void note_lost_values(const struct composed *composed)
{
    struct cell *cell = composed->build->cell;
    struct set *changed = &cell->notebook->definitions.changed;
    struct stores stores = {0};

    find_stores(composed, &stores);
    for (size_t i = 0; i < composed->lineup.count; i++) {
        const struct item *item = needed_at(composed, i);

        if (!can_change(item) || composed->lineup.entries[i].is_own)
            continue;
        SET_FOREACH(&item->defines, name) {
            if (!set_has(changed, name) || set_has(&stores.overwritten, name))
                continue;
            set_remove(changed, name);
            cell_note(cell,
                      "%s starts from its initial value again: each cell runs as a fresh "
                      "process, so what an earlier cell stored in it is gone.",
                      name);
        }
    }
    set_add_all(changed, &stores.stored);
    stores_release(&stores);
}

void surprises_note_run(const struct composed *composed)
{
    if (composed->build->failure || composed->build->options->compile_only)
        return;
    note_lost_values(composed);
    SET_FOREACH(&composed->early, name)
        cell_note(composed->build->cell,
                  "%s is made before the statements above it have run, because a function or a "
                  "type of this cell uses it. To keep the order, pass it as an argument.",
                  name);
}

/* The first remembered item above `end` that has the name among the given ones of its names. */
static const struct item *find_above(const struct lineup *lineup, size_t end, const char *name,
                                     bool as_test)
{
    for (size_t i = 0; i < end; i++) {
        const struct item *item = lineup->entries[i].item;

        if (!lineup->entries[i].is_own &&
            (as_test ? set_has(&item->names.tests, name)
                     : item->kind > ITEM_MACRO && set_has(&item->names.uses, name)))
            return item;
    }
    return NULL;
}

void surprises_note_macros(const struct composed *composed)
{
    const struct lineup *lineup = &composed->lineup;
    struct set defined = {0}, undefined = {0}, spelled = {0};

    for (size_t i = 0; i < lineup->count; i++) {
        const struct entry *entry = &lineup->entries[i];
        const struct item *macro = entry->item, *above;
        const char *name = set_next(&macro->defines, NULL);

        if (!entry->is_own) {
            set_add_all(&spelled, &macro->names.uses);
            set_add_all(&defined, &macro->names.macros);
        }
        if (!entry->is_own || macro->kind != ITEM_MACRO || macro->is_branch ||
            !set_has(&spelled, name))
            continue;
        if (macro->is_declaration)
            set_add(&undefined, name);
        else if (!entry->is_changed || (entry->takes_over && !set_has(&undefined, name)) ||
                 macro->takes_arguments || macro->is_default)
            continue;
        else if (!set_has(&defined, name) && (above = find_above(lineup, i, name, true)))
            cell_note(
                composed->build->cell,
                "%s:%d asks whether %s is defined, but comes before this cell, so it does not "
                "see it. To change that, run that cell again.",
                above->cell.text, above->line, name);
        else if (set_has(&defined, name) && set_has(&undefined, name) &&
                 (above = find_above(lineup, i, name, false)))
            cell_note(composed->build->cell,
                      "%s:%d keeps the %s that it was written under, as it would in one file. A "
                      "#define with no #undef before it would change %s there too.",
                      above->cell.text, above->line, name, name);
    }
    set_release(&spelled);
    set_release(&undefined);
    set_release(&defined);
}

static bool definitions_use(const struct items *cell, const char *name)
{
    for (size_t i = 0; i < cell->count; i++)
        if (cell->items[i].kind > ITEM_ASSERTION && set_has(&cell->items[i].names.uses, name))
            return true;
    return false;
}

void surprises_note_flags(const struct composed *composed)
{
    const struct flags *flags = &composed->build->options->flags;

    for (size_t i = 0; composed->lineup.role == ROLE_DEFINITIONS && i < flags->count; i++) {
        const struct flag *flag = &flags->items[i];
        char *name = flag_is(flag, "D") ? xstrndup(flag->value, strcspn(flag->value, "=(,")) : NULL;

        if (name && definitions_use(&composed->items, name))
            cell_note(composed->build->cell,
                      "-D%s holds for this cell alone, and later cells build these definitions "
                      "without it. To keep it, use %%flags or #define.",
                      flag->value);
        free(name);
    }
}

void surprises_explain_undeclared(const struct composed *composed)
{
    struct cell *cell = composed->build->cell;
    struct buf *text = &cell->outcome->text;

    if (composed->build->failure != FAILURE_COMPILE)
        return;
    for (size_t i = 0; i < composed->items.count; i++) {
        const struct item *item = &composed->items.items[i];

        SET_FOREACH(&item->defines, name)
            if (item->is_held_in_main && diagnostics_say_undefined(buf_text(text), name))
                buf_addf(
                    text,
                    "%s may depend on the statements above it, so it is a local variable, which "
                    "no function can see. Define it above them, and assign to it here.\n",
                    name);
    }
    SET_FOREACH(&cell->notebook->definitions.lost, name)
        if (diagnostics_say_undefined(buf_text(text), name))
            buf_addf(text,
                     "%s was a local variable of an earlier cell. Each cell runs as a fresh "
                     "process, so only definitions carry over: set it up again in this cell.\n",
                     name);
}
