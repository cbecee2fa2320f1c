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

static void add_declared(const struct syntax *syntax, size_t start, int line, struct set *later,
                         struct set *earlier)
{
    struct declaration declaration;

    if (!declaration_read(syntax, start, &declaration))
        return;
    for (size_t i = 0; i < declaration.variable_count; i++) {
        const struct token *name = syntax_at(syntax, declaration.variables[i].name);

        set_add_bytes(line_of(syntax, start) > line ? later : earlier, name->text, name->length);
    }
    declaration_release(&declaration);
}

void outline_list_undeclared(const char *text, int line, struct set *names)
{
    struct syntax syntax = syntax_of(tokens_read(text, strlen(text)));
    struct extent around = function_from(&syntax, line);
    struct set earlier = {0};

    /* A snippet's statements are all one function. */
    if (!holds(&syntax, around, line) ||
        syntax_is(&syntax, around.start, "for while if else switch"))
        around = (struct extent){.close = syntax.tokens.count};
    for (size_t at = around.open; at < around.close; at++)
        if (!at || syntax_is(&syntax, at - 1, "; { }") ||
            (syntax_is(&syntax, at - 1, "(") && syntax_is(&syntax, at - 2, "for")))
            add_declared(&syntax, at, line, names, &earlier);
    set_remove_all(names, &earlier);
    set_release(&earlier);
    syntax_release(&syntax);
}

static void add_shared(const struct syntax *syntax, size_t qualifier, struct strv *sized,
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
            add_shared(&syntax, at, sized, dynamic);
        }
    }
    syntax_release(&syntax);
}
