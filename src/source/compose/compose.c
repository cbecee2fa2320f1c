/* Writes the definitions that were chosen for a cell, each before its first user. */
#include "source/compose/compose.h"

#include "base/text.h"
#include "source/compose/selection.h"
#include "source/compose/snippet.h"

#include <stdlib.h>
#include <string.h>

#define GENERATED_FILE "(added by the notebook)"

static bool is_macro_from_elsewhere(const struct selection *selection, const char *name,
                                    const struct node *user)
{
    struct positions named = multimap_find(&selection->by_name, name);

    for (size_t i = 0; set_has(&selection->macros, name) && i < named.count; i++) {
        const struct node *macro = &selection->nodes[named.items[i]];

        if (!macro->is_own && macro->item->kind == ITEM_MACRO && macro->is_chosen &&
            !text_equal(macro->item->cell.text, user->item->cell.text))
            return true;
    }
    return false;
}

/* Keeps a remembered macro out of code from another cell that has its own use for the name. */
static void shield(struct selection *selection, const struct node *node, bool begin)
{
    struct set names = {0};

    set_add_all(&names, &node->item->names.locals);
    if (node->is_own)
        set_add_all(&names, &selection->own_clashes);
    SET_FOREACH(&names, name) {
        if (!is_macro_from_elsewhere(selection, name, node))
            continue;
        if (begin)
            buf_addf(&selection->text, "#pragma push_macro(\"%s\")\n#undef %s\n", name, name);
        else
            buf_addf(&selection->text, "#pragma pop_macro(\"%s\")\n", name);
    }
    set_release(&names);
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

static void write_main(struct selection *selection)
{
    const struct items *body = selection->composition->body;
    const struct item *last = &body->items[body->count - 1];
    const struct set *uses = &selection->main.names.uses;
    struct buf *out = &selection->text;

    if (last->kind == ITEM_RESULT)
        buf_addf(out, "#line 1 \"" GENERATED_FILE "\"\n%s", selection->composition->result_helper);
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

static bool must_precede(const struct node *first, const struct node *then)
{
    const struct item *item = then->item;

    if (selection_is_same_cell(first, then))
        return first < then;
    /* Overloads need no order, but a prototype and a primary template come first. */
    if (set_overlaps(&first->item->defines, &item->defines) && first->item->kind != ITEM_MACRO)
        return first->item->is_specialisation == item->is_specialisation
                   ? first->item->is_declaration || first < then
                   : item->is_specialisation;
    return selection_provides(first->item, &item->names.uses);
}

/* Once its prototype stands, a function can wait; that is how two come to call each other. */
static bool can_wait(const struct selection *selection, const struct node *function,
                     const struct node *user)
{
    const struct item *item = function->item;

    if (item->kind < ITEM_FUNCTION || item->is_declaration ||
        selection_is_same_cell(function, user) || text_has_word(item->text, "constexpr") ||
        set_overlaps(&item->defines, &user->item->defines))
        return false;

    struct positions named = multimap_find(&selection->by_name, set_next(&item->defines, NULL));
    for (size_t i = 0; i < named.count; i++) {
        const struct node *node = &selection->nodes[named.items[i]];

        if (node->is_written && node->item->is_declaration &&
            text_equal(node->item->signature, item->signature))
            return !text_has_word(node->item->text, "auto");
    }
    return false;
}

static void add_unvisited(const struct selection *selection, const struct node *user,
                          struct positions more, struct positions *found)
{
    if (!more.count || (selection->nodes[more.items[0]].run == user->run &&
                        selection->nodes[more.items[more.count - 1]].run == user->run))
        return;
    for (size_t i = 0; i < more.count; i++)
        if (selection->nodes[more.items[i]].is_chosen &&
            !selection->nodes[more.items[i]].is_visited)
            *APPEND(found->items, found->count) = more.items[i];
}

static int compare_positions(const void *left, const void *right)
{
    return (*(const size_t *)left > *(const size_t *)right) -
           (*(const size_t *)left < *(const size_t *)right);
}

/* In order, the nodes of other cells that may have to come before this one. To be freed. */
static struct positions find_related(const struct selection *selection, const struct node *node)
{
    struct positions found = {0};

    SET_FOREACH(&node->item->defines, name)
        add_unvisited(selection, node, multimap_find(&selection->by_name, name), &found);
    SET_FOREACH(&node->item->names.uses, name)
        add_unvisited(selection, node, multimap_find(&selection->by_name, name), &found);
    add_unvisited(selection, node, selection->pasted, &found);
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, compare_positions);
    return found;
}

static void visit(struct selection *selection, struct node *node);

/* Those that lie before both `node` and `end`. */
static void visit_earlier_in_cell(struct selection *selection, const struct node *node,
                                  const struct node *end)
{
    struct positions cell = multimap_find(&selection->by_cell, selection_cell_of(node));
    size_t *passed = &selection->nodes[cell.items[0]].passed;

    while (*passed < cell.count &&
           selection->nodes + cell.items[*passed] < (node < end ? node : end))
        visit(selection, &selection->nodes[cell.items[(*passed)++]]);
}

static void visit(struct selection *selection, struct node *node)
{
    if (!node->is_chosen || node->is_visited)
        return;
    node->is_visited = true;

    struct positions related = find_related(selection, node);
    for (size_t i = 0; i < related.count; i++) {
        struct node *other = &selection->nodes[related.items[i]];

        visit_earlier_in_cell(selection, node, other);
        if (!other->is_visited && must_precede(other, node) && !can_wait(selection, other, node))
            visit(selection, other);
    }
    free(related.items);
    visit_earlier_in_cell(selection, node, node);
    shield(selection, node, true);
    if (node->item == &selection->main)
        write_main(selection);
    else
        write_item(&selection->text, node->item, node->is_own);
    shield(selection, node, false);
    node->is_written = true;
    if (!node->is_own && node->item->kind == ITEM_MACRO)
        set_add_all(&selection->macros, &node->item->defines);
}

static void visit_remembered(struct selection *selection, enum item_kind from, enum item_kind to)
{
    for (struct node *node = selection->nodes; node < selection->nodes + selection->known_count;
         node++)
        if (node->item->kind >= from && node->item->kind <= to)
            visit(selection, node);
}

static void write_all(struct selection *selection)
{
    struct node *own = selection->nodes + selection->known_count,
                *end = selection->nodes + selection->count;
    struct set scopes = {0};

    /* A using-directive may name a namespace of which nothing was needed. */
    for (struct node *node = selection->nodes; node < own; node++) {
        if (*node->item->scope && set_add(&scopes, node->item->scope)) {
            buf_adds(&selection->text, node->item->scope);
            close_scope(&selection->text, node->item->scope);
        }
    }
    set_release(&scopes);
    visit_remembered(selection, ITEM_INCLUDE, ITEM_INCLUDE);
    for (; own < end && own->item->kind == ITEM_INCLUDE; own++)
        visit(selection, own);
    visit_remembered(selection, ITEM_USING, ITEM_USING);
    visit_remembered(selection, ITEM_OPERATOR, ITEM_OPERATOR);
    for (; own < end && own->item != &selection->main; own++)
        visit(selection, own);
    visit_remembered(selection, ITEM_PRAGMA, ITEM_OPERATOR);
    if (own < end)
        visit(selection, own);
}

void compose(struct composition *composition)
{
    struct selection selection = {.composition = composition};

    selection_choose(&selection);
    if (selection.nodes)
        write_all(&selection);
    buf_adds(&composition->source, "#line 1 \"" GENERATED_FILE "\"\n");
    set_remove_all(&selection.uses, &selection.defined);
    snippet_add_includes(&selection.uses, &composition->source);
    buf_adds(&composition->source, buf_text(&selection.text));
    selection_release(&selection);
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
