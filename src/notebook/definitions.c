/* The definitions that a notebook remembers. */
#include "notebook/definitions.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static const char *const kind_names[] = {
    [ITEM_INCLUDE] = "include",   [ITEM_MACRO] = "macro",
    [ITEM_TYPE] = "type",         [ITEM_VARIABLE] = "variable",
    [ITEM_CONSTANT] = "constant", [ITEM_DEVICE_VARIABLE] = "device variable",
    [ITEM_FUNCTION] = "function", [ITEM_KERNEL] = "kernel",
    [ITEM_OPERATOR] = "operator",
};

static bool is_from(const struct definitions *definitions, size_t index, const char *id)
{
    return id && *id && text_equal(definitions->ids.items[index], id);
}

const struct item **definitions_visible(const struct definitions *definitions, const char *id,
                                        size_t *count)
{
    const struct item **visible = xcalloc(definitions->all.count, sizeof(struct item *));

    *count = 0;
    for (size_t i = 0; i < definitions->all.count; i++)
        if (!is_from(definitions, i, id))
            visible[(*count)++] = &definitions->all.items[i];
    return visible;
}

static bool is_replaced(const struct definitions *definitions, size_t index, const char *id,
                        const struct items *items)
{
    const struct item *old = &definitions->all.items[index];

    if (is_from(definitions, index, id))
        return true;
    /* Another cell's include stays, or editing this cell would take it from that one. */
    if (old->kind <= ITEM_USING && *definitions->ids.items[index])
        return false;
    for (size_t i = 0; i < items->count; i++)
        if (item_replaces(&items->items[i], old))
            return true;
    return false;
}

static void keep(struct definitions *definitions, struct item *item, const char *id)
{
    *APPEND(definitions->all.items, definitions->all.count) = *item;
    strv_push(&definitions->ids, id ? id : "");
    *item = (struct item){0};
}

/* An #undef has done its work by replacing the macro, unless its own cell defined that. */
static bool is_worth_keeping(const struct items *items, size_t index)
{
    const struct item *item = &items->items[index];

    if (item->kind != ITEM_MACRO || !item->is_declaration)
        return item->kind > ITEM_ASSERTION;
    for (size_t i = 0; i < index; i++)
        if (items->items[i].kind == ITEM_MACRO && item_replaces(item, &items->items[i]))
            return true;
    return false;
}

void definitions_remember(struct definitions *definitions, const char *id, struct items *items)
{
    struct definitions next = {.lost = definitions->lost};
    size_t count = definitions->all.count, place = count;
    bool *replaced = xcalloc(count, sizeof *replaced), *kept = xcalloc(items->count, sizeof *kept);

    for (size_t i = count; i-- > 0;) {
        replaced[i] = is_replaced(definitions, i, id, items);
        if (replaced[i] && definitions->all.items[i].kind > ITEM_USING)
            place = i;
    }
    for (size_t i = 0; i < items->count; i++) {
        kept[i] = is_worth_keeping(items, i);
        set_remove_all(&next.lost, &items->items[i].defines);
    }
    for (size_t i = 0; i <= count; i++) {
        for (size_t j = 0; i == place && j < items->count; j++)
            if (kept[j])
                keep(&next, &items->items[j], id);
        if (i < count && !replaced[i])
            keep(&next, &definitions->all.items[i], definitions->ids.items[i]);
    }
    free(kept);
    free(replaced);
    items_release(items);
    definitions->lost = (struct set){0};
    definitions_release(definitions);
    *definitions = next;
}

size_t definitions_forget(struct definitions *definitions, const char *name)
{
    struct definitions next = {.lost = definitions->lost};
    size_t before = definitions->all.count;

    for (size_t i = 0; i < before; i++) {
        struct item *item = &definitions->all.items[i];

        if (item->owner ? !text_equal(item->owner, name) : !set_has(&item->defines, name))
            keep(&next, item, definitions->ids.items[i]);
    }
    definitions->lost = (struct set){0};
    definitions_release(definitions);
    *definitions = next;
    return before - next.all.count;
}

bool definitions_come_from(const void *definitions, const char *cell_name)
{
    const struct items *all = &((const struct definitions *)definitions)->all;

    for (size_t i = 0; i < all->count; i++)
        if (text_equal(all->items[i].cell.text, cell_name))
            return true;
    return false;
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
    items_release(&definitions->all);
    strv_release(&definitions->ids);
    set_release(&definitions->lost);
}
