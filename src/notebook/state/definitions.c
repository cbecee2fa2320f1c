/* The definitions that a notebook remembers. */
#include "notebook/state/definitions.h"

#include "base/text.h"
#include "source/compose/replacers.h"

#include <stdlib.h>
#include <string.h>

static const char *const kind_names[] = {
    [ITEM_INCLUDE] = "include",   [ITEM_MACRO] = "macro",
    [ITEM_TYPE] = "type",         [ITEM_VARIABLE] = "variable",
    [ITEM_CONSTANT] = "constant", [ITEM_DEVICE_VARIABLE] = "device variable",
    [ITEM_FUNCTION] = "function", [ITEM_KERNEL] = "kernel",
    [ITEM_OPERATOR] = "operator",
};

static bool is_from(const struct shelf *shelf, size_t index, const char *id)
{
    return id && *id && text_equal(shelf->ids.items[index], id);
}

const struct item **definitions_visible(const struct definitions *definitions, const char *id,
                                        size_t *count)
{
    const struct shelf *current = &definitions->current;
    const struct item **visible = xcalloc(current->all.count, sizeof(struct item *));

    *count = 0;
    for (size_t i = 0; i < current->all.count; i++)
        if (!is_from(current, i, id))
            visible[(*count)++] = &current->all.items[i];
    return visible;
}

static bool is_displaced(const struct shelf *shelf, size_t index, const char *id,
                         struct replacers *newcomers)
{
    const struct item *old = &shelf->all.items[index];
    /* Another cell's include stays, or editing this cell would take it from that one. */
    bool stays = old->kind <= ITEM_USING && *shelf->ids.items[index];

    return is_from(shelf, index, id) || (!stays && replacers_have_one_for(newcomers, old));
}

/* Leaves the item empty. */
static void shelve(struct shelf *shelf, struct item *item, const char *id)
{
    *APPEND(shelf->all.items, shelf->all.count) = *item;
    strv_push(&shelf->ids, id ? id : "");
    *item = (struct item){0};
}

static void shelf_replace(struct shelf *shelf, struct shelf next)
{
    items_release(&shelf->all);
    strv_release(&shelf->ids);
    *shelf = next;
}

/* An #undef has done its work by replacing the macro, unless its own cell defined that. */
static bool is_worth_keeping(const struct item *item, struct set *macros_before)
{
    bool is_undef = item->kind == ITEM_MACRO && item->is_declaration;
    bool is_kept =
        is_undef ? set_overlaps(&item->defines, macros_before) : item->kind > ITEM_ASSERTION;

    if (item->kind == ITEM_MACRO)
        set_add_all(macros_before, &item->defines);
    return is_kept;
}

/* Brings back, newest first, what nothing replaces any more. */
static void restore_shadowed(struct definitions *definitions, const char *id)
{
    struct shelf *shadowed = &definitions->shadowed, still = {0};
    struct replacers current = {.items = &definitions->current.all};

    for (size_t i = shadowed->all.count; i-- > 0;) {
        struct item *item = &shadowed->all.items[i];

        if (!is_from(shadowed, i, id) && !replacers_have_one_for(&current, item))
            shelve(&definitions->current, item, shadowed->ids.items[i]);
    }
    for (size_t i = 0; i < shadowed->all.count; i++)
        if (shadowed->all.items[i].text && !is_from(shadowed, i, id))
            shelve(&still, &shadowed->all.items[i], shadowed->ids.items[i]);
    shelf_replace(shadowed, still);
    replacers_release(&current);
}

void definitions_remember(struct definitions *definitions, const char *id, struct items *items)
{
    struct shelf *current = &definitions->current, next = {0};
    struct replacers newcomers = {.items = items}, shelved = {.items = &next.all};
    struct set macros = {0};
    size_t count = current->all.count, place = count;
    bool *displaced = xcalloc(count, sizeof *displaced),
         *kept = xcalloc(items->count, sizeof *kept);

    for (size_t i = count; i-- > 0;) {
        displaced[i] = is_displaced(current, i, id, &newcomers);
        if (displaced[i] && current->all.items[i].kind > ITEM_USING)
            place = i;
    }
    for (size_t i = 0; i < items->count; i++) {
        kept[i] = is_worth_keeping(&items->items[i], &macros);
        set_remove_all(&definitions->lost, &items->items[i].defines);
    }
    for (size_t i = 0; i <= count; i++) {
        for (size_t j = 0; i == place && j < items->count; j++)
            if (kept[j])
                shelve(&next, &items->items[j], id);
        if (i < count && !displaced[i])
            shelve(&next, &current->all.items[i], current->ids.items[i]);
        else if (i < count && *current->ids.items[i] &&
                 replacers_have_one_for(&shelved, &current->all.items[i]))
            shelve(&definitions->shadowed, &current->all.items[i], current->ids.items[i]);
    }
    shelf_replace(current, next);
    restore_shadowed(definitions, id);
    replacers_release(&shelved);
    replacers_release(&newcomers);
    set_release(&macros);
    free(kept);
    free(displaced);
    items_release(items);
}

static void forget_on(struct shelf *shelf, const char *name)
{
    struct shelf next = {0};

    for (size_t i = 0; i < shelf->all.count; i++) {
        struct item *item = &shelf->all.items[i];

        if (item->owner ? !text_equal(item->owner, name) : !set_has(&item->defines, name))
            shelve(&next, item, shelf->ids.items[i]);
    }
    shelf_replace(shelf, next);
}

void definitions_forget(struct definitions *definitions, const char *name)
{
    forget_on(&definitions->current, name);
    forget_on(&definitions->shadowed, name);
}

static bool has_item_from(const struct items *items, const char *cell_name)
{
    for (size_t i = 0; i < items->count; i++)
        if (text_equal(items->items[i].cell.text, cell_name))
            return true;
    return false;
}

bool definitions_come_from(const void *context, const char *cell_name)
{
    const struct definitions *definitions = context;

    return has_item_from(&definitions->current.all, cell_name) ||
           has_item_from(&definitions->shadowed.all, cell_name);
}

const char *definitions_kind_of(const struct item *item)
{
    if (!set_next(&item->defines, NULL) || (item->is_declaration && item->kind == ITEM_MACRO))
        return NULL;
    return item->is_declaration ? "declaration" : kind_names[item->kind];
}

static void add_parameters(const char *signature, struct buf *out)
{
    static const char *const tidyings[][2] = {{"( ", "("},  {" )", ")"}, {" ,", ","},
                                              {" *", "*"},  {" &", "&"}, {" :: ", "::"},
                                              {" < ", "<"}, {" >", ">"}};
    const char *parameters =
        strstr(signature, "( ) (") ? strstr(signature, ") (") + 2 : strchr(signature, '(');
    struct buf text = BUF_INIT;

    /* A template's parameters have lost their names, so they would only puzzle. */
    buf_adds(&text, text_starts(signature, "template") ? "<...>" : parameters ? parameters : "");
    for (size_t i = 0; i < COUNT_OF(tidyings); i++)
        buf_replace(&text, tidyings[i][0], tidyings[i][1]);
    if (text_ends(text.data, ")") || text_ends(text.data, "const") || text_ends(text.data, ">"))
        buf_adds(out, text.data);
    buf_release(&text);
}

void definitions_add_title(const struct item *item, struct buf *out)
{
    const char *separator = "";

    for (const char *at = item->scope; (at = strstr(at, "namespace ")); at++) {
        const char *name = at + strlen("namespace ");

        if (*name != '{')
            buf_addf(out, "%.*s::", (int)strcspn(name, "{") - 1, name);
    }
    if (item->owner)
        buf_addf(out, "%s::", item->owner);
    SET_FOREACH(&item->defines, name) {
        buf_addf(out, "%s%s", separator, name);
        separator = ", ";
    }
    if (item->kind >= ITEM_FUNCTION && item->signature)
        add_parameters(item->signature, out);
}

void definitions_release(struct definitions *definitions)
{
    shelf_replace(&definitions->current, (struct shelf){0});
    shelf_replace(&definitions->shadowed, (struct shelf){0});
    set_release(&definitions->lost);
}
