/* Notes on what a cell's definitions do to the remembered ones, or leave undone. */
#include "notebook/execute/defining.h"

#include "base/multimap.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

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

static void note_macros(const struct composed *composed)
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

static void note_flags(const struct composed *composed)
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

/* Nobody expects an enum to go for one of its values, or a kernel for a variable. */
static void note_displaced(const struct composed *composed)
{
    for (size_t i = 0; i < composed->lineup.replaced_count; i++) {
        const struct item *old = composed->lineup.replaced[i].old;
        const struct item *newer = composed->lineup.replaced[i].newer;
        const char *name = set_next(&old->defines, NULL);

        if (newer->kind > ITEM_MACRO && name && !old->is_declaration &&
            (old->kind >= ITEM_FUNCTION ? newer->kind < ITEM_FUNCTION
                                        : old->is_class && !set_has(&newer->defines, name)))
            cell_note(composed->build->cell,
                      "%s takes a name that the %s %s of %s:%d has, so that is forgotten.",
                      set_next(&newer->defines, NULL), definitions_kind_of(old), name,
                      old->cell.text, old->line);
    }
}

/* To be freed. */
static char *signature_without_const(const struct item *function)
{
    struct buf text = BUF_INIT;

    buf_addf(&text, "%s%s", function->qualifier, function->signature);
    buf_replace(&text, " const ", " ");
    return buf_detach(&text);
}

static void note_overload(struct cell *cell, const struct item *old)
{
    struct buf title = BUF_INIT;

    definitions_add_title(old, &title);
    cell_note(cell,
              "%s of %s:%d differs only in const, so it stays, and a call may choose it. To drop "
              "it, run %%forget %s.",
              title.data, old->cell.text, old->line, title.data);
    buf_release(&title);
}

/* A const that was added in a copy of the cell makes an overload, which a call may pass over. */
static void note_near_forms(const struct composed *composed)
{
    const struct lineup *lineup = &composed->lineup;
    struct multimap older = {0};

    for (int own = 0; own <= 1; own++) {
        for (size_t i = 0; i < lineup->count; i++) {
            const struct entry *entry = &lineup->entries[i];
            const struct item *item = entry->item;

            if (entry->is_own != own ||
                (item->kind != ITEM_KERNEL && item->kind != ITEM_FUNCTION) || !item->signature ||
                item->is_declaration || item->is_template || item->owner)
                continue;

            char *key = signature_without_const(item);
            struct positions found = multimap_find(&older, key);
            if (!own)
                multimap_add(&older, key, i);
            else if (found.count && entry->is_changed)
                note_overload(composed->build->cell, lineup->entries[found.items[0]].item);
            free(key);
        }
    }
    multimap_release(&older);
}

void defining_note(const struct composed *composed)
{
    note_macros(composed);
    note_flags(composed);
    note_displaced(composed);
    note_near_forms(composed);
}
