/* Chooses the remembered definitions that a cell needs. Leaves their order to compose.c. */
#include "source/composer.h"

#include "base/text.h"
#include "source/replacers.h"
#include "source/snippet.h"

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

const char *composer_cell_of(const struct node *node)
{
    return node->is_own ? "" : node->item->cell.text;
}

bool composer_is_same_cell(const struct node *node, const struct node *other)
{
    return text_equal(composer_cell_of(node), composer_cell_of(other));
}

bool composer_provides(const struct item *item, const struct set *uses)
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
static const struct item *find_type(const struct composer *composer, const char *name, bool chosen)
{
    struct positions named = index_find(&composer->by_name, name);

    for (size_t i = 0; i < named.count; i++) {
        const struct node *node = &composer->nodes[named.items[i]];

        if (node->item->kind == ITEM_TYPE && node->is_chosen == chosen)
            return node->item;
    }
    return NULL;
}

/* Nothing names an operator, so it comes along once all the user's types in its signature have. */
static bool operands_are_chosen(const struct composer *composer, const struct item *item)
{
    struct set words = words_of(item->signature);
    bool all = true;

    SET_FOREACH(&words, word)
        all = all && !find_type(composer, word, false);
    set_release(&words);
    return all;
}

/* A member defined outside its class is dropped once the class no longer declares it. */
static bool owner_is_chosen(const struct composer *composer, const struct item *member)
{
    const char *name = set_next(&member->defines, NULL);
    const struct item *type = find_type(composer, member->owner, true);

    if (type)
        return member->kind == ITEM_OPERATOR || text_has_word(type->text, name + (*name == '~'));
    return set_has(&composer->scope_words, member->owner) && set_has(&composer->uses, name);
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
static bool serves_own_type(const struct composer *composer, const struct item *item)
{
    struct set types =
        words_of(item->kind == ITEM_OPERATOR && !item->owner ? item->signature : item->owner);
    bool serves = set_overlaps(&types, &composer->own_types);

    set_release(&types);
    return serves;
}

static bool is_wanted(const struct composer *composer, const struct node *node)
{
    const struct item *item = node->item;
    bool cell_is_used = set_has(&composer->cells, item->cell.text);

    if (composer->composition->is_definitions && serves_own_type(composer, item))
        return false;
    if (item->owner)
        return owner_is_chosen(composer, item);
    switch (item->kind) {
    case ITEM_PRAGMA:
        return cell_is_used;
    case ITEM_INCLUDE:
        return cell_is_used ||
               !snippet_can_do_without(set_next(&item->defines, NULL), &composer->uses);
    case ITEM_USING:
        return true;
    case ITEM_OPERATOR:
        return operands_are_chosen(composer, item);
    default:
        return composer_provides(item, &composer->uses) ||
               (item->kind == ITEM_MACRO && configures_an_include(node));
    }
}

static void take(struct composer *composer, struct node *node)
{
    node->is_chosen = true;
    set_add_all(&composer->uses, &node->item->names.uses);
    if (node->item->kind > ITEM_USING)
        set_add_all(&composer->defined, &node->item->defines);
    if (node->item->kind == ITEM_VARIABLE || node->item->kind == ITEM_DEVICE_VARIABLE)
        set_add_all(&composer->composition->variables, &node->item->defines);
    if (node->item->kind > ITEM_MACRO)
        set_add(&composer->cells, node->item->cell.text);
}

static void choose(struct composer *composer)
{
    struct composition *composition = composer->composition;
    struct set launched = {0};

    for (struct node *own = composer->nodes + composer->known_count;
         own < composer->nodes + composer->count; own++) {
        take(composer, own);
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
        for (size_t i = 0; i < composer->known_count; i++) {
            struct node *node = &composer->nodes[backwards ? composer->known_count - 1 - i : i];

            if (node->is_chosen || node->is_hidden || !is_wanted(composer, node))
                continue;
            take(composer, node);
            grew = composition->borrows = true;
            composition->launches_borrowed |= set_overlaps(&node->item->defines, &launched);
        }
    }
    set_release(&launched);
}

static void gather(struct composer *composer)
{
    const struct composition *composition = composer->composition;
    struct replacers cell = {.items = composition->cell};

    for (size_t i = 0; i < composition->known_count; i++)
        *APPEND(composer->nodes, composer->count) = (struct node){
            .item = composition->known[i], .is_hidden = is_hidden_by(composition->known[i], &cell)};
    replacers_release(&cell);
    composer->known_count = composer->count;
    for (size_t i = 0; i < composition->cell->count; i++)
        *APPEND(composer->nodes, composer->count) =
            (struct node){.item = &composition->cell->items[i], .is_own = true};
    if (!composition->body->count)
        return;

    struct names *names = &composer->main.names;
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
    composer->main.cell = composition->body->items[0].cell;
    composer->main.scope = "";
    *APPEND(composer->nodes, composer->count) =
        (struct node){.item = &composer->main, .is_own = true};
}

static void index_node(struct composer *composer, size_t position)
{
    struct node *node = &composer->nodes[position];
    const struct item *item = node->item;
    struct set words = words_of(item->scope);

    node->run = position && composer_is_same_cell(node, node - 1) ? node[-1].run : position;
    index_add(&composer->by_cell, composer_cell_of(node), position);
    set_add_all(&composer->scope_words, &words);
    set_release(&words);
    if (node->is_hidden)
        return;
    if (item->is_pasted && item->kind != ITEM_MACRO)
        *APPEND(composer->pasted.items, composer->pasted.count) = position;
    if (node->is_own && item->kind == ITEM_TYPE)
        set_add_all(&composer->own_types, &item->defines);
    SET_FOREACH(&item->defines, name)
        index_add(&composer->by_name, name, position);
}

static void index_nodes(struct composer *composer)
{
    struct set macros = {0};

    for (size_t i = 0; i < composer->count; i++) {
        const struct node *node = &composer->nodes[i];

        index_node(composer, i);
        if (!node->is_own && !node->is_hidden && node->item->kind == ITEM_MACRO)
            set_add_all(&macros, &node->item->defines);
        SET_FOREACH(&node->item->defines, name)
            if (node->is_own && !node->item->is_declaration && set_has(&macros, name))
                set_add(&composer->own_clashes, name);
    }
    for (size_t i = composer->known_count; i-- > 1;) {
        struct node *node = &composer->nodes[i];

        if (node[-1].run == node->run)
            node[-1].next_include = node->item->kind == ITEM_INCLUDE ? node : node->next_include;
    }
    set_release(&macros);
}

void composer_choose(struct composer *composer)
{
    gather(composer);
    if (!composer->nodes)
        return;
    index_nodes(composer);
    choose(composer);
}

void composer_release(struct composer *composer)
{
    set_release(&composer->own_clashes);
    set_release(&composer->own_types);
    set_release(&composer->scope_words);
    free(composer->pasted.items);
    index_release(&composer->by_cell);
    index_release(&composer->by_name);
    buf_release(&composer->text);
    set_release(&composer->macros);
    set_release(&composer->cells);
    set_release(&composer->defined);
    set_release(&composer->uses);
    names_release(&composer->main.names);
    free(composer->nodes);
}
