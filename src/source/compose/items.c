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

static struct set copy_of(const struct set *set)
{
    struct set copy = {0};

    set_add_all(&copy, set);
    return copy;
}

static struct included copy_included(const struct included *included)
{
    struct included copy = {.found = copy_of(&included->found),
                            .contents = included->contents,
                            .is_cut_short = included->is_cut_short};

    for (size_t i = 0; i < included->paths.count; i++)
        strv_push(&copy.paths, included->paths.items[i]);
    for (size_t i = 0; i < included->parts.count; i++)
        *APPEND(copy.parts.items, copy.parts.count) = item_copy(&included->parts.items[i]);
    return copy;
}

struct item item_copy(const struct item *item)
{
    struct item copy = *item;
    char **texts[] = {&copy.cell_id,         &copy.text,       &copy.text_at_file_scope,
                      &copy.scope,           &copy.guard,      &copy.condition,
                      &copy.qualifier,       &copy.owner,      &copy.signature,
                      &copy.plain_signature, &copy.switch_type};
    struct set *sets[] = {&copy.defines, &copy.provides, &copy.borrows, &copy.operands};

    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = *texts[i] ? xstrdup(*texts[i]) : NULL;
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        *sets[i] = copy_of(sets[i]);
    copy.names = (struct names){0};
    names_merge(&copy.names, &item->names);
    copy.effects = (struct effects){0};
    effects_merge(&copy.effects, &item->effects);
    copy.included = copy_included(&item->included);
    copy.shadowed = (struct items){0};
    copy.fault = (struct fault){0};
    return copy;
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
