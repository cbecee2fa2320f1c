/* Chooses the remembered definitions that a cell needs, and writes each before its first user. */
#include "source/compose.h"

#include "base/text.h"
#include "source/snippet.h"

#include <stdlib.h>
#include <string.h>

#define GENERATED_FILE "(added by the notebook)"

struct node {
    const struct item *item;
    bool is_own; /* from the cell itself */
    bool is_hidden;
    bool is_chosen;
    bool is_visited;
    bool is_written;
};

struct composer {
    struct composition *composition;
    struct node *nodes; /* the remembered, then the cell's own */
    size_t count, known_count;
    struct item main;   /* stands for a snippet's body */
    struct set uses;    /* of everything chosen */
    struct set defined; /* likewise */
    struct set cells;   /* that something was chosen from */
    struct set macros;  /* remembered ones that have been written */
    struct buf text;
};

static bool provides(const struct item *item, const struct set *uses)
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
static bool is_hidden_by(const struct item *old, const struct items *cell)
{
    for (size_t i = 0; i < cell->count; i++)
        if (item_replaces(&cell->items[i], old) &&
            (old->kind != ITEM_MACRO || cell->items[i].kind == ITEM_MACRO))
            return true;
    return false;
}

/* Nothing names an operator, so it comes along once all the user's types in its signature have. */
static bool operands_are_chosen(const struct composer *composer, const struct item *item)
{
    for (const struct node *node = composer->nodes; node < composer->nodes + composer->count;
         node++)
        if (node->item->kind == ITEM_TYPE && !node->is_chosen && !node->is_hidden)
            SET_FOREACH(&node->item->defines, type)
                if (item->signature && text_has_word(item->signature, type))
                    return false;
    return true;
}

/* A member defined outside its class is dropped once the class no longer declares it. */
static bool owner_is_chosen(const struct composer *composer, const struct item *member)
{
    const char *name = set_next(&member->defines, NULL);

    for (const struct node *node = composer->nodes; node < composer->nodes + composer->count;
         node++) {
        if (text_has_word(node->item->scope, member->owner) && set_has(&composer->uses, name))
            return true;
        if (node->is_chosen && node->item->kind == ITEM_TYPE &&
            set_has(&node->item->defines, member->owner))
            return member->kind == ITEM_OPERATOR ||
                   text_has_word(node->item->text, name + (*name == '~'));
    }
    return false;
}

/* A macro written before an include may be a setting for it. */
static bool configures_an_include(const struct composer *composer, const struct node *macro)
{
    for (const struct node *later = macro + 1;
         later < composer->nodes + composer->known_count &&
         text_equal(later->item->cell.text, macro->item->cell.text);
         later++)
        if (later->item->kind == ITEM_INCLUDE && later->is_chosen)
            return true;
    return false;
}

/* A type has to be able to change before its old operators and members can. */
static bool serves_own_type(const struct composer *composer, const struct item *item)
{
    const struct items *cell = composer->composition->cell;
    const char *types = item->kind == ITEM_OPERATOR && !item->owner ? item->signature : item->owner;

    for (size_t i = 0; types && i < cell->count; i++)
        if (cell->items[i].kind == ITEM_TYPE)
            SET_FOREACH(&cell->items[i].defines, type)
                if (text_has_word(types, type))
                    return true;
    return false;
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
        return provides(item, &composer->uses) ||
               (item->kind == ITEM_MACRO && configures_an_include(composer, node));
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
    for (bool grew = true; grew;) {
        grew = false;
        for (struct node *node = composer->nodes + composer->known_count;
             node-- > composer->nodes;) {
            if (node->is_chosen || node->is_hidden || !is_wanted(composer, node))
                continue;
            take(composer, node);
            grew = composition->borrows = true;
            composition->launches_borrowed |= set_overlaps(&node->item->defines, &launched);
        }
    }
    set_release(&launched);
}

/* Keeps a remembered macro out of code from another cell that has its own use for the name. */
static void shield(struct composer *composer, const struct node *node, bool begin)
{
    for (const struct node *macro = composer->nodes;
         macro < composer->nodes + composer->known_count; macro++) {
        const char *name = set_next(&macro->item->defines, NULL);
        bool clashes = false;

        if (macro->item->kind != ITEM_MACRO || !macro->is_chosen ||
            !set_has(&composer->macros, name) ||
            text_equal(macro->item->cell.text, node->item->cell.text))
            continue;
        clashes = set_has(&node->item->names.locals, name);
        for (size_t i = 0; node->is_own && i < composer->composition->cell->count; i++)
            clashes |= set_has(&composer->composition->cell->items[i].defines, name) &&
                       !composer->composition->cell->items[i].is_declaration;
        if (clashes && begin)
            buf_addf(&composer->text, "#pragma push_macro(\"%s\")\n#undef %s\n", name, name);
        else if (clashes)
            buf_addf(&composer->text, "#pragma pop_macro(\"%s\")\n", name);
    }
}

static void add_line_mark(struct buf *out, const struct item *item)
{
    buf_addf(out, "#line %d \"%s\"\n", item->line, item->cell.text);
}

static void close_scope(struct buf *out, const char *scope)
{
    for (const char *open = scope; (open = strchr(open, '{')); open++)
        buf_adds(out, "}\n");
}

static void write_item(struct buf *out, const struct item *item, bool is_own)
{
    /* After a %cd the header may be out of reach, which must not break every later cell. */
    bool is_optional = !is_own && item->kind == ITEM_INCLUDE && strchr(item->text, '"');

    if (*item->scope)
        buf_addf(out, "%s\n", item->scope);
    if (is_optional)
        buf_addf(out, "#if __has_include(\"%s\")\n", set_next(&item->defines, NULL));
    add_line_mark(out, item);
    buf_addf(out, "%s\n%s", item->text, is_optional ? "#endif\n" : "");
    close_scope(out, item->scope);
}

static void write_main(struct composer *composer)
{
    const struct items *body = composer->composition->body;
    const struct item *last = &body->items[body->count - 1];
    const struct set *uses = &composer->main.names.uses;
    struct buf *out = &composer->text;

    if (last->kind == ITEM_RESULT)
        buf_addf(out, "#line 1 \"" GENERATED_FILE "\"\n%s", composer->composition->result_helper);
    add_line_mark(out, body->items);
    buf_adds(out, set_has(uses, "argc") || set_has(uses, "argv")
                      ? "int main(int argc, char **argv) {\n"
                      : "int main() {\n");
    for (const struct item *item = body->items; item <= last; item++) {
        buf_adds(out, item->kind == ITEM_RESULT ? "(\n" : "");
        add_line_mark(out, item);
        buf_addf(out, "%s%s", item->text, item->kind == ITEM_RESULT ? "), jc_result_sink();" : "");
        buf_adds(out,
                 item < last || item->kind == ITEM_MACRO || strchr(item->text, '#') ? "\n" : " ");
    }
    buf_adds(out, "}\n");
}

static bool is_same_cell(const struct node *node, const struct node *other)
{
    return node->is_own == other->is_own &&
           (node->is_own || text_equal(node->item->cell.text, other->item->cell.text));
}

static bool must_precede(const struct node *first, const struct node *then)
{
    const struct item *item = then->item;

    if (is_same_cell(first, then))
        return first < then;
    /* Overloads need no order, but a prototype and a primary template come first. */
    if (set_overlaps(&first->item->defines, &item->defines) && first->item->kind != ITEM_MACRO)
        return first->item->is_specialisation == item->is_specialisation
                   ? first->item->is_declaration || first < then
                   : item->is_specialisation;
    return provides(first->item, &item->names.uses);
}

/* Once its prototype stands, a function can wait; that is how two come to call each other. */
static bool can_wait(const struct composer *composer, const struct node *function,
                     const struct node *user)
{
    const struct item *item = function->item;

    if (item->kind < ITEM_FUNCTION || item->is_declaration || is_same_cell(function, user) ||
        text_has_word(item->text, "constexpr") ||
        set_overlaps(&item->defines, &user->item->defines))
        return false;
    for (const struct node *node = composer->nodes; node < composer->nodes + composer->count;
         node++)
        if (node->is_written && node->item->is_declaration &&
            set_overlaps(&node->item->defines, &item->defines) &&
            text_equal(node->item->signature, item->signature))
            return !text_has_word(node->item->text, "auto");
    return false;
}

static void visit(struct composer *composer, struct node *node)
{
    if (!node->is_chosen || node->is_visited)
        return;
    node->is_visited = true;
    /* What the cell has of its own is written in order, so there the one before is enough. */
    for (struct node *other = composer->nodes; other < composer->nodes + composer->count; other++) {
        if (node->is_own && other->is_own && node[-(node > other)].is_visited)
            break;
        if (other->is_chosen && !other->is_visited && other->item != &composer->main &&
            must_precede(other, node) && !can_wait(composer, other, node))
            visit(composer, other);
    }
    shield(composer, node, true);
    if (node->item == &composer->main)
        write_main(composer);
    else
        write_item(&composer->text, node->item, node->is_own);
    shield(composer, node, false);
    node->is_written = true;
    if (!node->is_own && node->item->kind == ITEM_MACRO)
        set_add_all(&composer->macros, &node->item->defines);
}

static void visit_remembered(struct composer *composer, enum item_kind from, enum item_kind to)
{
    for (struct node *node = composer->nodes; node < composer->nodes + composer->known_count;
         node++)
        if (node->item->kind >= from && node->item->kind <= to)
            visit(composer, node);
}

static void write_all(struct composer *composer)
{
    struct node *own = composer->nodes + composer->known_count,
                *end = composer->nodes + composer->count;
    struct set scopes = {0};

    /* A using-directive may name a namespace of which nothing was needed. */
    for (struct node *node = composer->nodes; node < own; node++) {
        if (*node->item->scope && set_add(&scopes, node->item->scope)) {
            buf_adds(&composer->text, node->item->scope);
            close_scope(&composer->text, node->item->scope);
        }
    }
    set_release(&scopes);
    visit_remembered(composer, ITEM_INCLUDE, ITEM_INCLUDE);
    for (; own < end && own->item->kind == ITEM_INCLUDE; own++)
        visit(composer, own);
    visit_remembered(composer, ITEM_USING, ITEM_USING);
    visit_remembered(composer, ITEM_OPERATOR, ITEM_OPERATOR);
    for (; own < end && own->item != &composer->main; own++)
        visit(composer, own);
    visit_remembered(composer, ITEM_PRAGMA, ITEM_OPERATOR);
    if (own < end)
        visit(composer, own);
}

static void gather(struct composer *composer)
{
    const struct composition *composition = composer->composition;

    for (size_t i = 0; i < composition->known_count; i++)
        *APPEND(composer->nodes, composer->count) =
            (struct node){.item = composition->known[i],
                          .is_hidden = is_hidden_by(composition->known[i], composition->cell)};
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

void compose(struct composition *composition)
{
    struct composer composer = {.composition = composition};

    gather(&composer);
    if (composer.nodes) {
        choose(&composer);
        write_all(&composer);
    }
    buf_adds(&composition->source, "#line 1 \"" GENERATED_FILE "\"\n");
    set_remove_all(&composer.uses, &composer.defined);
    snippet_add_includes(&composer.uses, &composition->source);
    buf_adds(&composition->source, buf_text(&composer.text));

    buf_release(&composer.text);
    set_release(&composer.macros);
    set_release(&composer.cells);
    set_release(&composer.defined);
    set_release(&composer.uses);
    names_release(&composer.main.names);
    free(composer.nodes);
}

void composition_release(struct composition *composition)
{
    buf_release(&composition->source);
    set_release(&composition->variables);
}

char *compose_as_written(struct cursor code, struct cell_name cell)
{
    return xasprintf("#line %d \"%s\"\n%s\n", code.line, cell.text, code.at);
}
