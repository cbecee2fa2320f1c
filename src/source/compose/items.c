/* The pieces of a cell's code. */
#include "source/compose/items.h"

#include "base/alloc.h"
#include "source/compose/libraries.h"

#include <stdlib.h>

bool item_is_variable(const struct item *item)
{
    return item->kind >= ITEM_VARIABLE && item->kind <= ITEM_DEVICE_VARIABLE;
}

bool item_is_ambient(const struct item *item)
{
    return item->kind == ITEM_PRAGMA || item->kind == ITEM_INCLUDE || item->kind == ITEM_OPERATOR ||
           item->is_specialisation || item->is_guide || item->is_opaque ||
           (item->kind > ITEM_ASSERTION && !set_next(&item->defines, NULL) && !item->is_branch);
}

bool item_has_unknown_header(const struct item *item)
{
    SET_FOREACH(&item->names.includes, include)
        if (!set_has(&item->included.found, include) && !libraries_know_header(include + 1))
            return true;
    return item->included.is_cut_short;
}

size_t items_count_statements(const struct items *items)
{
    size_t count = 0;

    for (size_t i = 0; i < items->count; i++)
        count += items->items[i].kind <= ITEM_RESULT;
    return count;
}

struct item *items_add_blank(struct items *items, enum item_kind kind, struct cell_name cell,
                             int line)
{
    struct item *item = APPEND(items->items, items->count);

    *item = (struct item){.kind = kind,
                          .cell = cell,
                          .line = line,
                          .last_line = line,
                          .text = xstrdup(""),
                          .scope = xstrdup(""),
                          .qualifier = xstrdup("")};
    return item;
}

void items_take(struct items *items, struct item *item)
{
    *APPEND(items->items, items->count) = *item;
    *item = (struct item){0};
}

void included_release(struct included *included)
{
    strv_release(&included->paths);
    set_release(&included->found);
    items_release(&included->parts);
    *included = (struct included){0};
}

void item_release(struct item *item)
{
    free(item->cell_id);
    free(item->text);
    free(item->text_at_file_scope);
    free(item->scope);
    free(item->guard);
    free(item->condition);
    set_release(&item->defines);
    free(item->qualifier);
    free(item->owner);
    free(item->signature);
    free(item->plain_signature);
    free(item->switch_type);
    names_release(&item->names);
    set_release(&item->provides);
    set_release(&item->borrows);
    set_release(&item->operands);
    effects_release(&item->effects);
    included_release(&item->included);
    items_release(&item->shadowed);
    free(item->fault.error);
    *item = (struct item){0};
}

void items_release(struct items *items)
{
    for (size_t i = 0; i < items->count; i++)
        item_release(&items->items[i]);
    free(items->items);
    *items = (struct items){0};
}
