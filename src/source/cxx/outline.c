/* Finds functions by their braces alone. */
#include "source/cxx/outline.h"

#include "base/text.h"
#include "source/cxx/declaration.h"

#include <stdlib.h>

/* Token indices. */
struct extent {
    size_t start, open, close;
};

/* Looks into namespaces and classes. At the end of the text, all three are the count of tokens. */
static struct extent next_function(const struct syntax *syntax, size_t at)
{
    size_t start = at, count = syntax->tokens.count;
    bool has_parameters = false;

    while (at < count && !(has_parameters && syntax_is(syntax, at, "{"))) {
        if (syntax_is(syntax, at, "; { }") || syntax_at(syntax, at)->kind == TOKEN_DIRECTIVE) {
            has_parameters = false;
            start = ++at;
        } else {
            has_parameters |= syntax_is(syntax, at, "(");
            at = syntax_skip(syntax, at);
        }
    }
    return at < count ? (struct extent){start, at, syntax->closers[at]}
                      : (struct extent){count, count, count};
}

static int line_of(const struct syntax *syntax, size_t index)
{
    return syntax_at(syntax, index)->line;
}

static bool declares(const struct syntax *syntax, struct extent function, const char *name)
{
    bool found = false;

    for (size_t at = function.start; name && at < function.open && !found; at++) {
        char *word = token_text(syntax_at(syntax, at));

        found = syntax_is(syntax, at + 1, "(") && text_has_word(name, word);
        free(word);
    }
    return found;
}

/* One that ends at or after the line, and so may start after it too. */
static struct extent function_from(const struct syntax *syntax, int line)
{
    struct extent function = next_function(syntax, 0);

    while (function.close < syntax->tokens.count && line_of(syntax, function.close) < line)
        function = next_function(syntax, function.close + 1);
    return function;
}

static bool holds(const struct syntax *syntax, struct extent function, int line)
{
    return function.open < syntax->tokens.count && line_of(syntax, function.start) <= line;
}

struct outlined_function outline_function_around(const char *text, int line, const char *name)
{
    struct syntax syntax = syntax_of(tokens_read(text, strlen(text)));
    struct extent function = function_from(&syntax, line);
    struct outlined_function found = {0};

    if (holds(&syntax, function, line))
        found = (struct outlined_function){
            line_of(&syntax, function.start), line_of(&syntax, function.close),
            syntax_has(&syntax, function.start, function.open, "__global__"),
            declares(&syntax, function, name)};
    syntax_release(&syntax);
    return found;
}

struct scoping {
    const struct syntax *syntax;
    int line;
    struct set *hidden, visible;
};

static void add_declared(struct scoping *scoping, size_t start, size_t block_end)
{
    const struct syntax *syntax = scoping->syntax;
    bool is_visible =
        line_of(syntax, start) <= scoping->line && scoping->line <= line_of(syntax, block_end);
    struct declaration declaration;

    if (!declaration_read(syntax, start, &declaration))
        return;
    for (size_t i = 0; i < declaration.variable_count; i++) {
        const struct token *name = syntax_at(syntax, declaration.variables[i].name);

        set_add_bytes(is_visible ? &scoping->visible : scoping->hidden, name->text, name->length);
    }
    declaration_release(&declaration);
}

void outline_list_out_of_scope(const char *text, int line, struct set *names)
{
    struct syntax syntax = syntax_of(tokens_read(text, strlen(text)));
    struct extent around = function_from(&syntax, line);
    struct scoping scoping = {&syntax, line, .hidden = names};
    size_t *block_ends = xcalloc(syntax.tokens.count + 1, sizeof *block_ends), depth = 0;

    /* A snippet's statements are all one function. */
    if (!holds(&syntax, around, line) ||
        syntax_is(&syntax, around.start, "for while if else switch"))
        around = (struct extent){.close = syntax.tokens.count};
    block_ends[0] = around.close;
    for (size_t at = around.open; at < around.close; at++) {
        bool opens_loop = syntax_is(&syntax, at - 1, "(") && syntax_is(&syntax, at - 2, "for");

        if (!at || opens_loop || syntax_is(&syntax, at - 1, "; { }"))
            add_declared(&scoping, at, block_ends[depth]);
        depth -= depth && at == block_ends[depth];
        if (syntax_is(&syntax, at, "{"))
            block_ends[++depth] = syntax.closers[at];
    }
    set_remove_all(names, &scoping.visible);
    set_release(&scoping.visible);
    free(block_ends);
    syntax_release(&syntax);
}

void outline_list_launched(const char *text, int line, struct strv *names)
{
    struct syntax syntax = syntax_of(tokens_read(text, strlen(text)));

    for (size_t at = 1; at < syntax.tokens.count && line_of(&syntax, at) <= line; at++) {
        if (line_of(&syntax, at) < line || !token_opens_launch(syntax_at(&syntax, at)))
            continue;

        size_t name = (syntax_is(&syntax, at - 1, ">") ? syntax_opener(&syntax, at - 1) : at) - 1;
        if (syntax_at(&syntax, name)->kind == TOKEN_NAME)
            strv_take(names, token_text(syntax_at(&syntax, name)));
    }
    syntax_release(&syntax);
}

static void add_macro(const struct token *directive, json_t *macros)
{
    struct tokens words = tokens_of_directive(directive);

    if (words.count >= 2 && token_among(words.items, "define undef")) {
        char *name = token_text(&words.items[1]);
        struct buf text = BUF_INIT;

        for (const struct token *word = &words.items[1]; word->kind != TOKEN_END; word++)
            buf_addf(&text, "%.*s%s", (int)word->length, word->text,
                     token_touches_next(word) ? "" : " ");

        json_t *definition = json_text(text.data), *known = json_object_get(macros, name);
        bool is_plain =
            token_is(words.items, "define") && (!known || json_equal(known, definition));
        json_object_set(macros, name, is_plain ? definition : json_null());
        json_decref(definition);
        buf_release(&text);
        free(name);
    }
    tokens_release(&words);
}

void outline_add_macros(const char *text, json_t *macros)
{
    struct tokens tokens = tokens_read(text, strlen(text));

    for (size_t i = 0; i < tokens.count; i++)
        if (tokens.items[i].kind == TOKEN_DIRECTIVE)
            add_macro(&tokens.items[i], macros);
    tokens_release(&tokens);
}

static void add_qualified(const struct syntax *syntax, size_t qualifier, struct strv *sized,
                          struct strv *dynamic)
{
    struct declaration declaration = declaration_around(syntax, qualifier);

    for (size_t i = 0; i < declaration.variable_count; i++) {
        size_t name = declaration.variables[i].name;

        strv_take(syntax_has(syntax, declaration.start, name, "extern") ? dynamic : sized,
                  token_text(syntax_at(syntax, name)));
    }
    declaration_release(&declaration);
}

void outline_list_shared(const char *text, int line, struct strv *sized, struct strv *dynamic)
{
    struct syntax syntax = syntax_of(tokens_read(text, strlen(text)));
    struct extent function = next_function(&syntax, 0);

    for (size_t at = 0; at < syntax.tokens.count && line_of(&syntax, at) <= line; at++) {
        if (at == function.open && line_of(&syntax, function.close) < line) {
            at = function.close;
            function = next_function(&syntax, at + 1);
        } else if (syntax_is(&syntax, at, "__shared__")) {
            add_qualified(&syntax, at, sized, dynamic);
        }
    }
    syntax_release(&syntax);
}

void outline_list_on_device(const char *text, struct strv *names)
{
    struct syntax syntax = syntax_of(tokens_read(text, strlen(text)));

    for (size_t at = 0; at < syntax.tokens.count; at++)
        if (token_among(syntax_at(&syntax, at), "__device__ __constant__"))
            add_qualified(&syntax, at, names, names);
    syntax_release(&syntax);
}
