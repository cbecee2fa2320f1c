/* Splits a cell's code into its top-level definitions and statements. */
#include "source/compose/split.h"

#include "base/text.h"
#include "source/compose/split_conditional.h"
#include "source/compose/split_declaration.h"
#include "source/compose/split_directive.h"
#include "source/compose/split_macro_use.h"
#include "source/compose/split_statement.h"
#include "source/cxx/declaration.h"
#include "source/cxx/directives.h"

#include <stdlib.h>

static void read_headers(const struct splitter *splitter, struct item *item)
{
    struct included *included = &item->included;
    struct buf text = BUF_INIT;

    if (!splitter->headers || !item->names.includes.members)
        return;
    included_release(included);
    own_headers_read(splitter->headers, &item->names.includes, included, &text);
    included->parts = splitter_aside(splitter, buf_text(&text));
    for (size_t i = 0; i < included->parts.count; i++) {
        struct item *part = &included->parts.items[i];

        names_merge(&item->names, &part->names);
        if (part->kind > ITEM_INCLUDE && !part->is_branch)
            set_add_all(&item->provides, &part->defines);
    }

    buf_release(&text);
}

/* block = [ "inline" ] "namespace" [ names ] "{" | "extern" string "{". Yields its {, or 0. */
static size_t block_opening(const struct syntax *syntax, size_t at)
{
    if (syntax_is(syntax, at, "extern") && syntax_at(syntax, at + 1)->kind == TOKEN_STRING)
        return syntax_is(syntax, at + 2, "{") ? at + 2 : 0;
    at += syntax_is(syntax, at, "inline");
    if (!syntax_is(syntax, at, "namespace"))
        return 0;
    while (syntax_at(syntax, at)->kind == TOKEN_NAME || syntax_is(syntax, at, "::"))
        at++;
    return syntax_is(syntax, at, "{") && syntax->closers[at] < syntax->tokens.count ? at : 0;
}

static size_t add_block(struct splitter *splitter, size_t start, size_t open)
{
    const struct syntax *syntax = splitter->syntax;
    struct splitter inner = *splitter;
    struct buf scope = BUF_INIT, qualifier = BUF_INIT;
    size_t close =
        syntax->closers[open] < syntax->tokens.count ? syntax->closers[open] : syntax->tokens.count;

    buf_adds(&scope, splitter->scope);
    buf_adds(&qualifier, splitter->qualifier);
    for (size_t at = start; at <= open; at++) {
        const struct token *token = syntax_at(syntax, at);

        buf_addf(&scope, "%.*s ", (int)token->length, token->text);
        if (token->kind == TOKEN_NAME && !declaration_is_keyword(token))
            buf_addf(&qualifier, "%.*s::", (int)token->length, token->text);
    }
    inner.scope = scope.data;
    inner.qualifier = buf_text(&qualifier);
    inner.depth++;
    if (close == open + 1)
        splitter_add(splitter, ITEM_USING, start, close + 1);
    splitter->split_range(&inner, open + 1, close);
    buf_release(&qualifier);
    buf_release(&scope);
    return close + 1;
}

static size_t add_to_semicolon(struct splitter *splitter, enum item_kind kind, size_t start,
                               size_t end)
{
    const struct syntax *syntax = splitter->syntax;
    size_t last = syntax_find(syntax, start, end, ";");
    struct item *item = splitter_add(splitter, kind, start, last + (last < end));

    item->lacks_semicolon = kind == ITEM_USING && last == end;
    /* A using-declaration matters only where its one name is spelled. */
    if (kind == ITEM_USING && syntax_is(syntax, last - 2, "::") &&
        !syntax_has(syntax, start, last, "namespace enum operator ,"))
        splitter_define(item, syntax_at(syntax, last - 1));
    return last + (last < end);
}

static size_t add_declaration(struct splitter *splitter, size_t start, size_t first, size_t end)
{
    struct declaration found;

    if (!declaration_read_knowing(splitter->syntax, first, &splitter->vocabulary->types, &found))
        return 0;
    found.start = start;
    found.end =
        directives_extend_to_endif(splitter->syntax, start, found.end < end ? found.end : end);
    end = found.end;
    split_declaration(splitter, &found);
    declaration_release(&found);
    return end;
}

static size_t add_directive(struct splitter *splitter, size_t at, size_t end)
{
    const struct syntax *syntax = splitter->syntax;
    const struct token *token = syntax_at(syntax, at);
    size_t after;

    if (directives_open_conditional(token) && splitter->depth < DEEPEST_NESTING)
        return split_conditional(splitter, at, end);
    if (split_directive_leads_statement(token) && syntax_is(syntax, at + 1, BLOCK_KEYWORDS))
        return split_statement(splitter, at, end, syntax, at + 1);
    if (split_directive_leads_declaration(token) && at + 1 < end &&
        (after = add_declaration(splitter, at, at + 1, end)))
        return after;
    split_directive(splitter, at);
    return at + 1;
}

static size_t split_one(struct splitter *splitter, size_t at, size_t end)
{
    const struct syntax *syntax = splitter->syntax;
    size_t open = splitter->depth < DEEPEST_NESTING ? block_opening(syntax, at) : 0, after;

    if (syntax_at(syntax, at)->kind == TOKEN_DIRECTIVE)
        return add_directive(splitter, at, end);
    if (syntax_is(syntax, at, ";"))
        return at + 1;
    if (open)
        return add_block(splitter, at, open);
    if ((after = split_macro_use(splitter, at, end)) ||
        (after = add_declaration(splitter, at, at, end)) ||
        (after = split_conditional_within(splitter, at, end)))
        return after;
    if (syntax_is(syntax, at, "using"))
        return add_to_semicolon(splitter, ITEM_USING, at, end);
    /* A definition with a mistake in it gets a better message at file scope than inside main. */
    if (syntax_is(syntax, at, "static_assert template __global__ __device__ namespace"))
        return add_to_semicolon(splitter, ITEM_ASSERTION, at, end);
    return split_statement(splitter, at, end, syntax, at);
}

/* A header of nothing but statements belongs among the cell's. */
static bool includes_only_statements(const struct item *item)
{
    const struct items *parts = &item->included.parts;

    for (size_t i = 0; i < parts->count; i++)
        if (parts->items[i].kind > ITEM_ASSERTION && parts->items[i].kind != ITEM_MACRO)
            return false;
    return item->kind == ITEM_INCLUDE && !*item->scope && items_count_statements(parts);
}

static void split_range(struct splitter *splitter, size_t at, size_t end)
{
    while (at < end) {
        at = split_one(splitter, at, end);
        while (*splitter->finished < splitter->found->count) {
            struct item *item = &splitter->found->items[(*splitter->finished)++];

            read_headers(splitter, item);
            if (includes_only_statements(item))
                item->kind = ITEM_STATEMENT;
            vocabulary_learn(splitter->vocabulary, item);
        }
    }
}

static void add_unfinished_end(struct splitter *splitter)
{
    size_t count = splitter->syntax->tokens.count;
    const struct token *last = count ? syntax_at(splitter->syntax, count - 1) : NULL;
    const char *rest = last ? last->text + last->length : splitter->code.at;
    int line = splitter->code.line;

    for (const char *at = splitter->code.at; at < rest; at++)
        line += *at == '\n';
    xreplace(&items_add_blank(splitter->found, ITEM_ASSERTION, splitter->cell, line)->text, rest);
}

static void learn_from(struct splitter *splitter, struct items *known, const char *cell_id)
{
    for (size_t i = 0; known && i < known->count; i++) {
        if (!text_equal(known->items[i].cell_id, cell_id)) {
            read_headers(splitter, &known->items[i]);
            vocabulary_learn(splitter->vocabulary, &known->items[i]);
        }
    }
}

struct items split_items(struct cursor code, struct cell_name cell,
                         const struct surroundings *surroundings)
{
    struct syntax syntax = syntax_of(tokens_read(code.at, strlen(code.at)));
    struct vocabulary vocabulary = {0};
    struct items found = {0};
    struct splitter splitter = {.split_range = split_range,
                                .syntax = &syntax,
                                .code = code,
                                .cell = cell,
                                .headers = surroundings->headers,
                                .vocabulary = &vocabulary,
                                .found = &found,
                                .finished = &(size_t){0},
                                .scope = "",
                                .qualifier = ""};

    for (size_t i = 0; surroundings->programs && i < surroundings->programs->count; i++)
        learn_from(&splitter, &surroundings->programs->items[i], surroundings->cell_id);
    learn_from(&splitter, surroundings->known, surroundings->cell_id);
    split_range(&splitter, 0, syntax.tokens.count);
    /* A comment that never ends has swallowed the rest, and the compiler should say so. */
    if (syntax.tokens.unfinished)
        add_unfinished_end(&splitter);
    for (size_t i = 0; i < found.count; i++)
        xreplace(&found.items[i].cell_id, surroundings->cell_id);
    vocabulary_release(&vocabulary);
    syntax_release(&syntax);
    return found;
}

void split_add_placeholder(struct items *items, struct cell_name cell, const char *cell_id)
{
    items_add_blank(items, ITEM_USING, cell, 1)->cell_id = xstrdup(cell_id);
}

/* At any depth, since the branches of an #if can leave braces unbalanced. */
bool split_has_main(const char *code)
{
    struct syntax syntax = syntax_of(tokens_read(code, strlen(code)));
    bool found = false;

    for (size_t at = 0; at < syntax.tokens.count && !found; at++) {
        if (directives_open_dead_branch(syntax_at(&syntax, at)))
            at = directives_end_of_branch(&syntax, at);
        found = token_is(syntax_at(&syntax, at), "main") && syntax_is(&syntax, at + 1, "(") &&
                !syntax_is(&syntax, at - 1, ". -> ::") &&
                (syntax_is(&syntax, syntax_skip(&syntax, at + 1), "{") ||
                 (syntax_is(&syntax, at - 1, "int void auto") &&
                  !syntax_is(&syntax, syntax_skip(&syntax, at + 1), ";")));
    }
    syntax_release(&syntax);
    return found;
}
