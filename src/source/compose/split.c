/* Splits a cell's code into its top-level definitions and statements. */
#include "source/compose/split.h"

#include "base/multimap.h"
#include "base/text.h"
#include "source/compose/split_declaration.h"
#include "source/compose/split_directive.h"
#include "source/cxx/declaration.h"
#include "source/cxx/directives.h"
#include "source/cxx/keywords.h"

#include <stdlib.h>

#define BLOCK_KEYWORDS "if else for while do switch try catch {"

enum { DEEPEST_NESTING = 64 };

static void split_range(struct splitter *splitter, size_t at, size_t end);

/* The items of a text that stands for some of the cell's: a header's, or a macro's expansion. */
static struct items split_aside(const struct splitter *splitter, const char *text)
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
    split_range(&aside, 0, syntax.tokens.count);
    syntax_release(&syntax);
    return parts;
}

static size_t count_statements(const struct items *parts)
{
    size_t count = 0;

    for (size_t i = 0; i < parts->count; i++)
        count += parts->items[i].kind <= ITEM_RESULT;
    return count;
}

static void read_headers(const struct splitter *splitter, struct item *item)
{
    struct included *included = &item->included;
    struct buf text = BUF_INIT;

    if (!splitter->headers || !item->names.includes.members)
        return;
    included_release(included);
    own_headers_read(splitter->headers, &item->names.includes, included, &text);
    included->parts = split_aside(splitter, buf_text(&text));
    for (size_t i = 0; i < included->parts.count; i++) {
        struct item *part = &included->parts.items[i];

        names_merge(&item->names, &part->names);
        if (part->kind > ITEM_INCLUDE && !part->is_branch)
            set_add_all(&item->provides, &part->defines);
    }

    buf_release(&text);
}

/* The item keeps its text and its place, and is from now on what its parts are. */
static void adopt(struct item *item, struct items *parts)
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
    if (first && count_statements(parts)) {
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

static void close_statement(struct item *item)
{
    char *closed = xasprintf("%s;", item->text);

    free(item->text);
    item->text = closed;
}

/* statement = anything up to ";" | keyword ... block. Its first word is `opening`'s `first`. */
static size_t add_statement(struct splitter *splitter, size_t start, size_t end,
                            const struct syntax *opening, size_t first)
{
    const struct syntax *syntax = splitter->syntax;
    bool takes_block = syntax_is(opening, first, BLOCK_KEYWORDS);
    bool has_no_value = takes_block || syntax_is(opening, first, KEYWORDS_STATEMENT " asm delete");
    size_t at = start;

    for (; at < end; at = syntax_skip(syntax, at)) {
        bool is_block = takes_block && syntax_is(syntax, at, "{") &&
                        (at <= start + 1 || syntax_is(syntax, at - 1, ") else do try"));

        /* A launch, or a macro that is used as a loop. */
        has_no_value |= token_opens_launch(syntax_at(syntax, at)) ||
                        (syntax_is(syntax, at, "{") && syntax_is(syntax, at - 1, ")"));
        if (is_block || syntax_is(syntax, at, ";")) {
            at = directives_extend_to_endif(syntax, start, syntax_skip(syntax, at));
            splitter_add(splitter, ITEM_STATEMENT, start, at);
            return at;
        }
    }

    bool is_last = at >= syntax->tokens.count && syntax->closers[start] < syntax->tokens.count;
    bool is_result = is_last && !has_no_value;
    struct item *item = splitter_add(splitter, is_result ? ITEM_RESULT : ITEM_STATEMENT, start, at);
    if (is_last && !is_result && syntax_at(syntax, at - 1)->kind != TOKEN_DIRECTIVE)
        close_statement(item);
    return at;
}

/* The index after the semicolon or the body that ends what goes on at `at`. */
static size_t end_of_rest(const struct syntax *syntax, size_t at, size_t end)
{
    at = syntax_find(syntax, at, end, "; {");
    if (syntax_is(syntax, at, "{") && syntax_is(syntax, syntax_skip(syntax, at), "; ,"))
        at = syntax_find(syntax, at, end, ";");
    return at < end ? syntax_skip(syntax, at) : end;
}

static void add_source(const struct syntax *syntax, size_t start, size_t end, struct buf *text)
{
    const struct token *first = syntax_at(syntax, start), *last = syntax_at(syntax, end - 1);

    if (start < end)
        buf_addf(text, "%.*s\n", (int)(last->text + last->length - first->text), first->text);
}

/* Whether a declaration that starts with these words would be misread without them. */
static bool decides_kind(const struct syntax *expansion)
{
    return syntax_has(
        expansion, 0, expansion->tokens.count,
        "__global__ __device__ template typedef const constexpr extern { ; " KEYWORDS_MEMORY);
}

/* What a macro starts is read from its expansion. Returns 0 if that adds nothing. */
static size_t add_expansion(struct splitter *splitter, size_t start, size_t after, size_t end,
                            struct buf *text)
{
    const struct syntax *syntax = splitter->syntax;
    struct syntax expansion = syntax_of(tokens_read(buf_text(text), text->length));
    bool is_loop = syntax_is(&expansion, 0, BLOCK_KEYWORDS " return");
    bool is_whole =
        syntax_is(&expansion, expansion.tokens.count - 1, "; }") &&
        (syntax_at(syntax, after)->kind != TOKEN_PUNCTUATION || syntax_is(syntax, after, "; }"));
    bool is_telling = decides_kind(&expansion) || after > start + 1;
    size_t next = is_loop && !is_whole ? add_statement(splitter, start, end, &expansion, 0) : 0;

    syntax_release(&expansion);
    if (next || !is_telling)
        return next;
    next = is_whole ? after + syntax_is(syntax, after, ";") : end_of_rest(syntax, after, end);
    add_source(syntax, after, next, text);

    struct items parts = split_aside(splitter, buf_text(text));
    if (is_whole || (parts.count > count_statements(&parts))) {
        struct item *item = splitter_add(splitter, ITEM_ASSERTION, start, next);

        adopt(item, &parts);
        /* A new form of the macro may define other names. */
        item->is_opaque |= is_whole || after > start + 1;
        if (next == syntax->tokens.count && !syntax_is(syntax, next - 1, "; }") && !is_whole)
            close_statement(item);
    } else {
        next = 0;
    }
    items_release(&parts);
    return next;
}

static size_t add_macro_use(struct splitter *splitter, size_t start, size_t end)
{
    struct buf text = BUF_INIT;
    size_t after =
        splitter->depth < DEEPEST_NESTING
            ? macros_expand_at(&splitter->vocabulary->macros, splitter->syntax, start, &text)
            : start;
    size_t next =
        after > start && after <= end ? add_expansion(splitter, start, after, end, &text) : 0;

    buf_release(&text);
    return next;
}

/* Whether the branch between two directives ends in the middle of something. */
static bool is_ragged(const struct splitter *splitter, size_t open, size_t close)
{
    const struct syntax *syntax = splitter->syntax;
    struct buf unused = BUF_INIT;
    bool is_open = false;
    size_t at = open + 1;

    while (at < close && !syntax_is(syntax, at, ") ] }")) {
        size_t after =
            is_open ? at : macros_expand_at(&splitter->vocabulary->macros, syntax, at, &unused);

        if (after > at) {
            buf_trim_end(&unused);
            is_open = !text_ends(buf_text(&unused), ";") && !text_ends(buf_text(&unused), "}");
        } else if (syntax_at(syntax, at)->kind != TOKEN_DIRECTIVE) {
            is_open = !syntax_is(syntax, at, "; {");
        }
        buf_truncate(&unused, 0);
        at = after > at ? after : syntax_skip(syntax, at);
    }
    buf_release(&unused);
    return at != close || is_open;
}

/* Such a conditional stays in one piece with the rest of what it began. */
static size_t add_ragged(struct splitter *splitter, size_t start, size_t endif, size_t end)
{
    const struct syntax *syntax = splitter->syntax;
    size_t at = start;
    struct buf text = BUF_INIT;

    while (at < endif)
        at = syntax_skip(syntax, at);
    at = directives_extend_to_endif(syntax, start, at == endif ? end_of_rest(syntax, at, end) : at);
    for (size_t i = start; i < at; i++) {
        const struct token *token = syntax_at(syntax, i);

        if (directives_match(token, "else elif", NULL, NULL))
            i = directives_end_of_branch(syntax, i) - 1;
        else if (!directives_match(token, "if ifdef ifndef endif", NULL, NULL))
            buf_addf(&text, "%.*s%s", (int)token->length, token->text,
                     token_touches_next(token) ? "" : "\n");
    }

    struct items parts = split_aside(splitter, buf_text(&text));
    struct item *item = splitter_add(splitter, ITEM_ASSERTION, start, at);
    adopt(item, &parts);
    item->is_opaque = true;
    items_release(&parts);
    buf_release(&text);
    return at;
}

static void split_branches(struct splitter *splitter, const struct positions *directives)
{
    struct buf condition = BUF_INIT;

    split_directive_branches(splitter, directives->items, directives->count);
    buf_adds(&condition, splitter->condition ? splitter->condition : "");
    for (size_t i = 0; i + 1 < directives->count; i++) {
        const struct token *directive = syntax_at(splitter->syntax, directives->items[i]);
        struct tokens words = tokens_of_directive(directive);
        char *guard = split_directive_guard(splitter, directives->items[i]);
        struct splitter inner = *splitter;

        for (const struct token *word = words.items; word->kind != TOKEN_END; word++)
            buf_addf(&condition, "%.*s ", (int)word->length, word->text);
        inner.guard = guard;
        inner.condition = condition.data;
        inner.depth++;
        if (!directives_open_dead_branch(directive))
            split_range(&inner, directives->items[i] + 1, directives->items[i + 1]);
        free(guard);
        tokens_release(&words);
    }
    buf_release(&condition);
}

static size_t add_conditional(struct splitter *splitter, size_t start, size_t end)
{
    const struct syntax *syntax = splitter->syntax;
    struct positions directives = {0};
    bool ragged = false;
    size_t at = start;

    *APPEND(directives.items, directives.count) = at;
    while (at < end && !directives_match(syntax_at(syntax, at), "endif", NULL, NULL)) {
        size_t next = directives_end_of_branch(syntax, at);

        ragged |=
            !directives_open_dead_branch(syntax_at(syntax, at)) && is_ragged(splitter, at, next);
        *APPEND(directives.items, directives.count) = at = next;
    }
    if (at >= end) {
        splitter_add(splitter, ITEM_ASSERTION, start, end);
        at = end;
    } else if (ragged) {
        at = add_ragged(splitter, start, at, end);
    } else {
        split_branches(splitter, &directives);
        at++;
    }
    free(directives.items);
    return at;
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
    split_range(&inner, open + 1, close);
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
        return add_conditional(splitter, at, end);
    if (split_directive_leads_statement(token) && syntax_is(syntax, at + 1, BLOCK_KEYWORDS))
        return add_statement(splitter, at, end, syntax, at + 1);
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
    if ((after = add_macro_use(splitter, at, end)) ||
        (after = add_declaration(splitter, at, at, end)))
        return after;
    if (syntax_is(syntax, at, "using"))
        return add_to_semicolon(splitter, ITEM_USING, at, end);
    /* A definition with a mistake in it gets a better message at file scope than inside main. */
    if (syntax_is(syntax, at, "static_assert template __global__ __device__ namespace"))
        return add_to_semicolon(splitter, ITEM_ASSERTION, at, end);
    return add_statement(splitter, at, end, syntax, at);
}

/* A header of nothing but statements belongs among the cell's. */
static bool includes_only_statements(const struct item *item)
{
    const struct items *parts = &item->included.parts;

    for (size_t i = 0; i < parts->count; i++)
        if (parts->items[i].kind > ITEM_ASSERTION && parts->items[i].kind != ITEM_MACRO)
            return false;
    return item->kind == ITEM_INCLUDE && !*item->scope && count_statements(parts);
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
    *APPEND(splitter->found->items, splitter->found->count) =
        (struct item){.kind = ITEM_ASSERTION,
                      .cell = splitter->cell,
                      .line = line,
                      .last_line = line,
                      .text = xstrdup(rest),
                      .scope = xstrdup(""),
                      .qualifier = xstrdup("")};
}

struct items split_items(struct cursor code, struct cell_name cell,
                         const struct surroundings *surroundings)
{
    struct syntax syntax = syntax_of(tokens_read(code.at, strlen(code.at)));
    struct vocabulary vocabulary = {0};
    struct items found = {0}, *known = surroundings->known;
    struct splitter splitter = {.syntax = &syntax,
                                .code = code,
                                .cell = cell,
                                .headers = surroundings->headers,
                                .vocabulary = &vocabulary,
                                .found = &found,
                                .finished = &(size_t){0},
                                .scope = "",
                                .qualifier = ""};

    for (size_t i = 0; known && i < known->count; i++) {
        if (!text_equal(known->items[i].cell_id, surroundings->cell_id)) {
            read_headers(&splitter, &known->items[i]);
            vocabulary_learn(&vocabulary, &known->items[i]);
        }
    }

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
