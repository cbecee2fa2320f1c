/* The definitions that a notebook remembers. */
#include "notebook/state/definitions.h"

#include "base/text.h"
#include "compile/source_scan.h"

#include <stdlib.h>
#include <string.h>

static const char *const kind_names[] = {
    [ITEM_INCLUDE] = "include",   [ITEM_MACRO] = "macro",
    [ITEM_TYPE] = "type",         [ITEM_VARIABLE] = "variable",
    [ITEM_CONSTANT] = "constant", [ITEM_DEVICE_VARIABLE] = "device variable",
    [ITEM_FUNCTION] = "function", [ITEM_KERNEL] = "kernel",
    [ITEM_OPERATOR] = "operator",
};

static char *find_header(const void *flags, const char *folder, const char *name, bool quoted)
{
    return quoted ? source_scan_find_header(flags, folder, name)
                  : source_scan_find_angled(flags, name);
}

struct header_finder definitions_header_finder(const struct flags *flags)
{
    return (struct header_finder){find_header, flags};
}

/* Keeps only what can come back: that of other cells with ids. What the rest had shadowed moves up.
 */
static void tidy_shadowed(struct items *shadowed, const char *cell_id, struct items *kept)
{
    for (size_t i = 0; i < shadowed->count; i++) {
        struct item *item = &shadowed->items[i];
        bool stays = item->cell_id && !text_equal(item->cell_id, cell_id);
        struct items below = {0};

        tidy_shadowed(&item->shadowed, cell_id, stays ? &below : kept);
        if (stays) {
            item->shadowed = below;
            items_take(kept, item);
        }
    }
    items_release(shadowed);
}

/* An #if of which nothing is left. */
static bool is_idle_branch(const struct item *item, const struct set *guards)
{
    return item->is_branch && !set_overlaps(&item->defines, guards);
}

void definitions_remember(struct definitions *definitions, const struct lineup *lineup)
{
    struct items next = {0};
    struct set guards = {0};

    for (size_t i = 0; i < lineup->replaced_count; i++)
        items_take(&lineup->replaced[i].newer->shadowed, lineup->replaced[i].old);
    for (size_t i = 0; i < lineup->count; i++) {
        struct item *item = lineup->entries[i].item;
        struct items shadowed = {0};

        tidy_shadowed(&item->shadowed, lineup->cell_id, &shadowed);
        item->shadowed = shadowed;
        item->place = PLACE_FILE;
        if (item->guard && item->kind > ITEM_ASSERTION)
            set_add(&guards, item->guard);
        for (size_t j = 0; j < shadowed.count; j++)
            if (shadowed.items[j].guard)
                set_add(&guards, shadowed.items[j].guard);
        if (!lineup->entries[i].is_own)
            continue;
        set_remove_all(&definitions->lost, &item->defines);
        if (lineup->role == ROLE_DEFINITIONS && !item->is_declaration)
            set_remove_all(&definitions->changed, &item->defines);
    }
    for (size_t i = 0; i < lineup->count; i++) {
        struct item *item = lineup->entries[i].item;

        if (item->kind > ITEM_ASSERTION && !is_idle_branch(item, &guards))
            items_take(&next, item);
    }
    items_release(&definitions->current);
    definitions->current = next;
    set_release(&guards);
}

/* Of `using namespace a::b;`, that is b. To be freed; NULL for any other item. */
static char *namespace_used_by(const struct item *item)
{
    const char *end = item->text + strcspn(item->text, ";"), *start = end;

    if (item->kind != ITEM_USING || !text_starts(item->text + strspn(item->text, " "), "using") ||
        !text_has_word(item->text, "namespace"))
        return NULL;
    while (start > item->text && text_is_name_byte(start[-1]))
        start--;
    return xstrndup(start, (size_t)(end - start));
}

bool definitions_go_by(const struct item *item, const char *name)
{
    const char *inside = text_after(name, item->qualifier);
    struct buf title = BUF_INIT;

    definitions_add_title(item, &title);
    buf_replace(&title, " ", "");

    bool matches = set_has(&item->defines, name) || (inside && set_has(&item->defines, inside)) ||
                   (text_equal(item->owner, name) && !item->is_specialisation) ||
                   text_equal(buf_text(&title), name);
    buf_release(&title);
    return matches;
}

void definitions_forget_in(struct items *items, const char *name)
{
    struct items next = {0};

    for (size_t i = 0; i < items->count; i++) {
        struct item *item = &items->items[i];

        definitions_forget_in(&item->shadowed, name);
        if (!definitions_go_by(item, name))
            items_take(&next, item);
    }
    items_release(items);
    *items = next;
}

void definitions_forget(struct definitions *definitions, const char *name)
{
    definitions_forget_in(&definitions->current, name);
    set_remove(&definitions->changed, name);
}

static bool has_item_from(const struct items *items, const char *cell_name)
{
    for (size_t i = 0; i < items->count; i++)
        if (text_equal(items->items[i].cell.text, cell_name) ||
            has_item_from(&items->items[i].shadowed, cell_name))
            return true;
    return false;
}

bool definitions_come_from(const void *context, const char *cell_name)
{
    const struct definitions *definitions = context;

    return has_item_from(&definitions->current, cell_name);
}

const char *definitions_kind_of(const struct item *item)
{
    char *namespace = namespace_used_by(item);
    bool uses_namespace = namespace;

    free(namespace);
    if (uses_namespace)
        return "use of namespace";
    if (!set_next(&item->defines, NULL) || item->is_branch ||
        (item->is_declaration && item->kind == ITEM_MACRO))
        return NULL;
    if (item->is_guide)
        return "deduction guide";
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
    const char *separator = item->kind == ITEM_INCLUDE ? "" : item->qualifier;
    char *namespace = namespace_used_by(item);

    buf_adds(out, namespace ? namespace : "");
    free(namespace);
    SET_FOREACH(&item->defines, name) {
        buf_addf(out, "%s%s", separator, name);
        separator = ", ";
    }
    if (item->kind >= ITEM_FUNCTION && item->signature)
        add_parameters(item->signature, out);
}

void definitions_release(struct definitions *definitions)
{
    items_release(&definitions->current);
    set_release(&definitions->lost);
    set_release(&definitions->changed);
    set_release(&definitions->supplied);
}
