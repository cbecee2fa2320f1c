/* The making of an item. */
#include "source/compose/splitter.h"

#include "base/alloc.h"
#include "base/text.h"

#include <stdlib.h>

enum { WIDEST_INDENT = 200 };

int splitter_line_of(const struct splitter *splitter, size_t at)
{
    return splitter->code.line + syntax_at(splitter->syntax, at)->line - 1;
}

/* With its indent, so that a compiler's columns are the cell's. */
static void add_text(const struct splitter *splitter, size_t start, size_t end, struct buf *text)
{
    const struct token *first = syntax_at(splitter->syntax, start);
    const struct token *last = syntax_at(splitter->syntax, end - 1);
    int indent = 0;

    while (indent < WIDEST_INDENT && first->text - indent > splitter->code.at &&
           first->text[-indent - 1] != '\n')
        indent++;
    buf_addf(text, "%*s", indent, "");
    buf_add(text, first->text, (size_t)(last->text + last->length - first->text));
}

struct item *splitter_add_without_names(struct splitter *splitter, enum item_kind kind,
                                        size_t start, size_t end)
{
    struct item *item = APPEND(splitter->found->items, splitter->found->count);
    struct buf text = BUF_INIT;

    add_text(splitter, start, end, &text);
    *item = (struct item){.kind = kind,
                          .cell = splitter->cell,
                          .line = splitter_line_of(splitter, start),
                          .last_line = splitter_line_of(splitter, end - 1),
                          .text = buf_detach(&text),
                          .scope = xstrdup(splitter->scope),
                          .qualifier = xstrdup(kind == ITEM_MACRO ? "" : splitter->qualifier)};
    xreplace(&item->guard, splitter->guard);
    xreplace(&item->condition, splitter->condition);
    if (item->guard)
        set_add(&item->names.uses, item->guard);
    return item;
}

struct item *splitter_add(struct splitter *splitter, enum item_kind kind, size_t start, size_t end)
{
    struct item *item = splitter_add_without_names(splitter, kind, start, end);

    names_collect(splitter->syntax, start, end, &item->names);
    return item;
}

void splitter_define(struct item *item, const struct token *name)
{
    set_add_bytes(&item->defines, name->text, name->length);
}

struct items splitter_aside(const struct splitter *splitter, const char *text)
{
    struct syntax syntax = syntax_of(tokens_read(text, strlen(text)));
    struct items parts = {0};
    struct splitter aside = *splitter;

    aside.syntax = &syntax;
    aside.code = (struct cursor){text, 1};
    aside.headers = NULL;
    aside.found = &parts;
    aside.finished = &(size_t){0};
    aside.guard = aside.condition = NULL;
    aside.depth += DEEPEST_NESTING / 4;
    splitter->split_range(&aside, 0, syntax.tokens.count);
    syntax_release(&syntax);
    return parts;
}

void splitter_adopt(struct item *item, struct items *parts)
{
    struct item *first = NULL;
    struct buf signatures = BUF_INIT;

    for (struct item *part = parts->items; part && part < parts->items + parts->count; part++) {
        if (!first || part->kind > first->kind)
            first = part;
        if (part->kind > ITEM_INCLUDE)
            set_add_all(&item->defines, &part->defines);
        names_merge(&item->names, &part->names);
        set_add_all(&item->operands, &part->operands);
        effects_merge(&item->effects, &part->effects);
        buf_adds(&signatures, part->signature ? part->signature : "");
        item->runs_code |= part->runs_code;
        item->needs_function |= part->needs_function;
        item->is_opaque |= part->is_opaque;
    }
    if (first && items_count_statements(parts)) {
        item->kind = parts->count == 1 ? first->kind : ITEM_STATEMENT;
    } else if (first) {
        item->kind =
            first->kind == ITEM_MACRO || first->kind == ITEM_INCLUDE ? ITEM_USING : first->kind;
        xreplace(&item->signature, signatures.length ? signatures.data : NULL);
        xreplace(&item->switch_type, first->switch_type);
        xreplace(&item->qualifier, first->qualifier);
        xreplace(&item->owner, first->owner);
        item->is_declaration = parts->count == 1 && first->is_declaration;
        item->is_specialisation = first->is_specialisation;
        item->is_template = first->is_template;
    }
    buf_release(&signatures);
}

void vocabulary_learn(struct vocabulary *vocabulary, const struct item *item)
{
    const char *text = item->text + strspn(item->text, " ");

    if (item->kind == ITEM_MACRO && !item->is_branch)
        macros_note(&vocabulary->macros, &(struct token){TOKEN_DIRECTIVE, 1, text, strlen(text)});
    if ((item->kind == ITEM_MACRO || item->kind == ITEM_TYPE) && !item->is_class &&
        !item->is_declaration && !item->is_branch && !item->guard && set_next(&item->defines, NULL))
        aliases_note(&vocabulary->aliases, set_next(&item->defines, NULL), text);
    /* An enum's names may be values. */
    if (item->kind == ITEM_TYPE && !text_has_word(text, "enum"))
        set_add_all(&vocabulary->types, &item->defines);
    if (item->kind == ITEM_TYPE && item->is_template && !item->is_class)
        set_add_all(&vocabulary->alias_templates, &item->defines);
}

void vocabulary_release(struct vocabulary *vocabulary)
{
    macros_release(&vocabulary->macros);
    aliases_release(&vocabulary->aliases);
    set_release(&vocabulary->types);
    set_release(&vocabulary->alias_templates);
}
