/* Chooses the remembered definitions that a cell needs. Leaves their order to compose.c. */
#include "source/compose/selection.h"

#include "base/text.h"
#include "source/compose/replacers.h"
#include "source/compose/snippet.h"

#include <stdlib.h>
#include <string.h>

static struct set words_of(const char *text)
{
    struct set words = {0};

    for (size_t length; text && *text; text += length ? length : 1) {
        for (length = 0; text_is_name_byte(text[length]);)
            length++;
        if (length)
            set_add_bytes(&words, text, length);
    }
    return words;
}

const char *selection_cell_of(const struct node *node)
{
    return node->is_own ? "" : node->item->cell.text;
}

bool selection_is_same_cell(const struct node *node, const struct node *other)
{
    return text_equal(selection_cell_of(node), selection_cell_of(other));
}

bool selection_provides(const struct item *item, const struct set *uses)
{
    if (item->kind <= ITEM_USING || item->kind == ITEM_OPERATOR || item->owner)
        return false;
    if (item->is_pasted && item->kind != ITEM_MACRO)
        SET_FOREACH(uses, use)
            SET_FOREACH(&item->defines, part)
                if (strstr(use, part))
                    return true;
    return set_overlaps(&item->defines, uses);
}

/* A macro stays for the definitions written against it, even if the cell has a variable so named.
 */
static bool is_hidden_by(const struct item *old, struct replacers *cell)
{
    return old->kind == ITEM_MACRO ? replacers_have_macro_for(cell, old)
                                   : replacers_have_one_for(cell, old);
}

/* The first type of that name that is chosen, or that is not; or NULL. */
static const struct item *find_type(const struct selection *selection, const char *name,
                                    bool chosen)
{
    struct positions named = multimap_find(&selection->by_name, name);

    for (size_t i = 0; i < named.count; i++) {
        const struct node *node = &selection->nodes[named.items[i]];

        if (node->item->kind == ITEM_TYPE && node->is_chosen == chosen)
            return node->item;
    }
    return NULL;
}

/* Nothing names an operator, so it comes along once all the user's types in its signature have. */
static bool operands_are_chosen(const struct selection *selection, const struct item *item)
{
    struct set words = words_of(item->signature);
    bool all = true;

    SET_FOREACH(&words, word)
        all = all && !find_type(selection, word, false);
    set_release(&words);
    return all;
}

/* A member defined outside its class is dropped once the class no longer declares it. */
static bool owner_is_chosen(const struct selection *selection, const struct item *member)
{
    const char *name = set_next(&member->defines, NULL);
    const struct item *type = find_type(selection, member->owner, true);

    if (type)
        return member->kind == ITEM_OPERATOR || text_has_word(type->text, name + (*name == '~'));
    return set_has(&selection->scope_words, member->owner) && set_has(&selection->uses, name);
}

/* A macro written before an include may be a setting for it. */
static bool configures_an_include(const struct node *macro)
{
    for (const struct node *later = macro->next_include; later; later = later->next_include)
        if (later->is_chosen)
            return true;
    return false;
}

/* A type has to be able to change before its old operators and members can. */
static bool serves_own_type(const struct selection *selection, const struct item *item)
{
    struct set types =
        words_of(item->kind == ITEM_OPERATOR && !item->owner ? item->signature : item->owner);
    bool serves = set_overlaps(&types, &selection->own_types);

    set_release(&types);
    return serves;
}

static bool is_wanted(const struct selection *selection, const struct node *node)
{
    const struct item *item = node->item;
    bool cell_is_used = set_has(&selection->cells, item->cell.text);

    if (selection->composition->is_definitions && serves_own_type(selection, item))
        return false;
    if (item->owner)
        return owner_is_chosen(selection, item);
    switch (item->kind) {
    case ITEM_PRAGMA:
        return cell_is_used;
    case ITEM_INCLUDE:
        return cell_is_used ||
               !snippet_can_do_without(set_next(&item->defines, NULL), &selection->uses);
    case ITEM_USING:
        return true;
    case ITEM_OPERATOR:
        return operands_are_chosen(selection, item);
    default:
        return selection_provides(item, &selection->uses) ||
               (item->kind == ITEM_MACRO && configures_an_include(node));
    }
}

static void take(struct selection *selection, struct node *node)
{
    node->is_chosen = true;
    set_add_all(&selection->uses, &node->item->names.uses);
    if (node->item->kind > ITEM_USING)
        set_add_all(&selection->defined, &node->item->defines);
    if (node->item->kind == ITEM_VARIABLE || node->item->kind == ITEM_DEVICE_VARIABLE)
        set_add_all(&selection->composition->variables, &node->item->defines);
    if (node->item->kind > ITEM_MACRO)
        set_add(&selection->cells, node->item->cell.text);
}

static void choose(struct selection *selection)
{
    struct composition *composition = selection->composition;
    struct set launched = {0};

    for (struct node *own = selection->nodes + selection->known_count;
         own < selection->nodes + selection->count; own++) {
        take(selection, own);
        set_add_all(&launched, &own->item->names.launches);
    }
    for (size_t i = 0; i < composition->cell->count; i++) {
        const struct item *item = &composition->cell->items[i];

        /* A prototype uses its own name; anything else that the cell defines is its own. */
        if (item->kind > ITEM_USING && !item->is_declaration)
            set_remove_all(&launched, &item->defines);
    }
    /* To and fro, so that a long chain of calls takes one pass whichever way it runs. */
    for (bool grew = true, backwards = true; grew; backwards = !backwards) {
        grew = false;
        for (size_t i = 0; i < selection->known_count; i++) {
            struct node *node = &selection->nodes[backwards ? selection->known_count - 1 - i : i];

            if (node->is_chosen || node->is_hidden || !is_wanted(selection, node))
                continue;
            take(selection, node);
            grew = composition->borrows = true;
            composition->launches_borrowed |= set_overlaps(&node->item->defines, &launched);
        }
    }
    set_release(&launched);
}

static void gather(struct selection *selection)
{
    const struct composition *composition = selection->composition;
    struct replacers cell = {.items = composition->cell};

    for (size_t i = 0; i < composition->known_count; i++)
        *APPEND(selection->nodes, selection->count) = (struct node){
            .item = composition->known[i], .is_hidden = is_hidden_by(composition->known[i], &cell)};
    replacers_release(&cell);
    selection->known_count = selection->count;
    for (size_t i = 0; i < composition->cell->count; i++)
        *APPEND(selection->nodes, selection->count) =
            (struct node){.item = &composition->cell->items[i], .is_own = true};
    if (!composition->body->count)
        return;

    struct names *names = &selection->main.names;
    for (size_t i = 0; i < composition->body->count; i++) {
        names_merge(names, &composition->body->items[i].names);
        set_add_all(&names->locals, &composition->body->items[i].defines);
    }
    /* A loop's `i` in one statement does not hide a remembered `i` from the next. */
    set_remove_all(&names->locals, &names->uses);
    for (size_t i = 0; i < composition->body->count; i++) {
        set_remove_all(&names->uses, &composition->body->items[i].defines);
        set_add_all(&names->locals, &composition->body->items[i].defines);
    }
    selection->main.cell = composition->body->items[0].cell;
    selection->main.scope = "";
    *APPEND(selection->nodes, selection->count) =
        (struct node){.item = &selection->main, .is_own = true};
}

static void index_node(struct selection *selection, size_t position)
{
    struct node *node = &selection->nodes[position];
    const struct item *item = node->item;
    struct set words = words_of(item->scope);

    node->run = position && selection_is_same_cell(node, node - 1) ? node[-1].run : position;
    multimap_add(&selection->by_cell, selection_cell_of(node), position);
    set_add_all(&selection->scope_words, &words);
    set_release(&words);
    if (node->is_hidden)
        return;
    if (item->is_pasted && item->kind != ITEM_MACRO)
        *APPEND(selection->pasted.items, selection->pasted.count) = position;
    if (node->is_own && item->kind == ITEM_TYPE)
        set_add_all(&selection->own_types, &item->defines);
    SET_FOREACH(&item->defines, name)
        multimap_add(&selection->by_name, name, position);
}

static void index_nodes(struct selection *selection)
{
    struct set macros = {0};

    for (size_t i = 0; i < selection->count; i++) {
        const struct node *node = &selection->nodes[i];

        index_node(selection, i);
        if (!node->is_own && !node->is_hidden && node->item->kind == ITEM_MACRO)
            set_add_all(&macros, &node->item->defines);
        SET_FOREACH(&node->item->defines, name)
            if (node->is_own && !node->item->is_declaration && set_has(&macros, name))
                set_add(&selection->own_clashes, name);
    }
    for (size_t i = selection->known_count; i-- > 1;) {
        struct node *node = &selection->nodes[i];

        if (node[-1].run == node->run)
            node[-1].next_include = node->item->kind == ITEM_INCLUDE ? node : node->next_include;
    }
    set_release(&macros);
}

void selection_choose(struct selection *selection)
{
    gather(selection);
    if (!selection->nodes)
        return;
    index_nodes(selection);
    choose(selection);
}

void selection_release(struct selection *selection)
{
    set_release(&selection->own_clashes);
    set_release(&selection->own_types);
    set_release(&selection->scope_words);
    free(selection->pasted.items);
    multimap_release(&selection->by_cell);
    multimap_release(&selection->by_name);
    buf_release(&selection->text);
    set_release(&selection->macros);
    set_release(&selection->cells);
    set_release(&selection->defined);
    set_release(&selection->uses);
    names_release(&selection->main.names);
    free(selection->nodes);
}
