/* Expands macros by substitution and rescanning. */
#include "source/cxx/macros.h"

#include <stdlib.h>

enum { DEEPEST_EXPANSION = 32, MOST_STEPS = 20000 };

struct expander {
    const struct macros *macros;
    const char *active[DEEPEST_EXPANSION]; /* a macro is not expanded within itself */
    size_t depth, steps;
};

struct use {
    const struct syntax *syntax;
    size_t open;              /* the ( of its arguments, or 0 */
    struct syntax definition; /* from the word define on */
    size_t body;
};

void macros_note(struct macros *macros, const struct token *directive)
{
    if (directive->kind != TOKEN_DIRECTIVE)
        return;

    struct tokens inner = tokens_of_directive(directive);
    if (inner.count >= 2 && token_among(inner.items, "define undef")) {
        char *name = token_text(&inner.items[1]);

        if (!macros->definitions)
            macros->definitions = json_object();
        if (token_is(inner.items, "undef"))
            json_object_del(macros->definitions, name);
        else
            json_object_set_new_nocheck(macros->definitions, name,
                                        json_stringn_nocheck(directive->text, directive->length));
        free(name);
    }
    tokens_release(&inner);
}

void macros_release(struct macros *macros)
{
    json_decref(macros->definitions);
    macros->definitions = NULL;
}

static size_t expand_use(struct expander *expander, const struct syntax *syntax, size_t at,
                         struct buf *out);

/* Operators such as << stay whole, since tokens that touch are written so. */
static void add_token(const struct token *token, struct buf *out)
{
    bool is_joined = token->kind == TOKEN_PUNCTUATION && token[1].kind == TOKEN_PUNCTUATION &&
                     token_touches_next(token);

    buf_addf(out, "%.*s%s", (int)token->length, token->text, is_joined ? "" : " ");
}

static void add_range(struct expander *expander, const struct syntax *syntax, size_t at, size_t end,
                      bool expands, struct buf *out)
{
    while (at < end && ++expander->steps < MOST_STEPS) {
        size_t after = expands ? expand_use(expander, syntax, at, out) : at;

        if (after == at && syntax_at(syntax, at)->kind != TOKEN_DIRECTIVE)
            add_token(syntax_at(syntax, at), out);
        at = after > at ? after : at + 1;
    }
}

/* To the preprocessor only parentheses group. */
static size_t end_of_argument(const struct syntax *syntax, size_t at, size_t close)
{
    while (at < close && !syntax_is(syntax, at, ","))
        at = syntax_is(syntax, at, "(") ? syntax_skip(syntax, at) : at + 1;
    return at < close ? at : close;
}

/* Whether the body's token is a parameter; if so, where its argument lies. */
static bool find_argument(const struct use *use, const struct token *token, size_t *start,
                          size_t *end)
{
    const struct syntax *definition = &use->definition;
    size_t close = use->syntax->closers[use->open];

    *start = use->open + 1;
    for (size_t at = 3; use->open && token->kind == TOKEN_NAME && at + 1 < use->body; at += 2) {
        bool is_rest = syntax_is(definition, at, "...");

        *end = is_rest || syntax_is(definition, at + 1, "...")
                   ? close
                   : end_of_argument(use->syntax, *start, close);
        if (is_rest ? token_is(token, "__VA_ARGS__")
                    : token_equals(token, syntax_at(definition, at)))
            return true;
        *start = *end + 1;
    }
    return false;
}

static bool is_paste(const struct syntax *definition, size_t at)
{
    return syntax_is(definition, at, "#") && syntax_is(definition, at + 1, "#");
}

static void substitute(struct expander *expander, const struct use *use, struct buf *out)
{
    const struct syntax *definition = &use->definition;
    size_t start, end;

    for (size_t at = use->body; at < definition->tokens.count; at++) {
        if (is_paste(definition, at)) {
            buf_trim_end(out);
            at++;
        } else if (syntax_is(definition, at, "#")) {
            buf_adds(out, "\"\" ");
            at++;
        } else if (find_argument(use, syntax_at(definition, at), &start, &end)) {
            add_range(expander, use->syntax, start, end,
                      !is_paste(definition, at + 1) && !is_paste(definition, at - 2), out);
        } else {
            add_range(expander, definition, at, at + 1, false, out);
        }
    }
}

/* The directive that defines the name here, unless it is being expanded; or NULL. */
static const char *find_definition(const struct expander *expander, const struct token *name)
{
    char *text = token_text(name);
    const char *found = json_get_text(expander->macros->definitions, text, NULL);

    free(text);
    for (size_t i = 0; i < expander->depth; i++)
        if (expander->active[i] == found)
            return NULL;
    return expander->depth < DEEPEST_EXPANSION ? found : NULL;
}

static size_t expand_use(struct expander *expander, const struct syntax *syntax, size_t at,
                         struct buf *out)
{
    const struct token *name = syntax_at(syntax, at);
    const char *directive = name->kind == TOKEN_NAME ? find_definition(expander, name) : NULL;

    if (!directive)
        return at;

    struct token whole = {TOKEN_DIRECTIVE, 1, directive, strlen(directive)};
    struct use use = {syntax, 0, syntax_of(tokens_of_directive(&whole)), 2};
    if (syntax_is(&use.definition, 2, "(") && token_touches_next(syntax_at(&use.definition, 1))) {
        use.open = at + 1;
        use.body = syntax_skip(&use.definition, 2);
    }
    if (!use.open ||
        (syntax_is(syntax, use.open, "(") && syntax->closers[use.open] < syntax->tokens.count)) {
        struct buf text = BUF_INIT;

        /* Arguments may use this very macro, but not without end. */
        expander->active[expander->depth++] = NULL;
        substitute(expander, &use, &text);
        expander->active[expander->depth - 1] = directive;

        struct syntax again = syntax_of(tokens_read(buf_text(&text), text.length));
        add_range(expander, &again, 0, again.tokens.count, true, out);
        expander->depth--;
        syntax_release(&again);
        buf_release(&text);
        at = use.open ? syntax_skip(syntax, use.open) : at + 1;
    }
    syntax_release(&use.definition);
    return at;
}

size_t macros_expand_at(const struct macros *macros, const struct syntax *syntax, size_t at,
                        struct buf *out)
{
    struct expander expander = {.macros = macros};
    size_t after = expand_use(&expander, syntax, at, out);

    return expander.steps < MOST_STEPS ? after : at;
}
