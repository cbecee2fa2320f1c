/* Which names a stretch of code needs from outside, and which it declares for itself. */
#include "source/cxx/names.h"

#include "base/alloc.h"
#include "source/cxx/declaration.h"

#include <stdlib.h>

static void add_token(struct set *set, const struct token *token)
{
    set_add_bytes(set, token->text, token->length);
}

static void add_parameters(const struct syntax *syntax, size_t open, size_t close,
                           struct set *locals)
{
    for (size_t at = open + 1; at < close;) {
        struct parameter parameter = declaration_parameter(syntax, at, close);

        if (parameter.is_named)
            add_token(locals, syntax_at(syntax, parameter.name));
        at = parameter.end + 1;
    }
}

/* At the outermost level only the parameters are local; the rest is what the code defines. */
static void add_declared(const struct syntax *syntax, size_t start, bool is_outermost,
                         struct set *locals)
{
    struct declaration found;

    if (!declaration_read(syntax, start, &found))
        return;
    if (found.name_end)
        add_parameters(syntax, found.name_end, syntax->closers[found.name_end], locals);
    if (found.template_open && syntax_is(syntax, found.template_open, "<"))
        add_parameters(syntax, found.template_open,
                       syntax_skip_angles(syntax, found.template_open) - 1, locals);
    for (size_t i = 0; !is_outermost && i < found.variable_count; i++)
        add_token(locals, syntax_at(syntax, found.variables[i].name));
    if (!is_outermost && found.has_body)
        set_add_all(locals, &found.types);
    declaration_release(&found);
}

static bool may_start_declaration(const struct syntax *syntax, size_t at)
{
    if (syntax_is(syntax, at - 1, "("))
        return syntax_is(syntax, at - 2, "for catch");
    if (syntax_is(syntax, at - 1, ":"))
        return syntax_is(syntax, at - 2, "public private protected");
    return syntax_is(syntax, at - 1, "; { }") || syntax_at(syntax, at - 1)->kind == TOKEN_DIRECTIVE;
}

static void add_use(const struct syntax *syntax, size_t at, struct names *names)
{
    const struct token *token = syntax_at(syntax, at);

    if (declaration_is_keyword(token) || syntax_is(syntax, at - 1, ". ->"))
        return;
    if (syntax_is(syntax, at - 1, "::") && syntax_is(syntax, at - 2, "std thrust")) {
        const struct token *library = syntax_at(syntax, at - 2);
        char *name = xasprintf("%.*s::%.*s", (int)library->length, library->text,
                               (int)token->length, token->text);

        set_add(&names->uses, name);
        free(name);
        return;
    }
    add_token(&names->uses, token);
    if (token_opens_launch(syntax_at(syntax, syntax_skip_angles(syntax, at + 1))))
        add_token(&names->launches, token);
}

/* define = "define" name [ "(" parameters ")" ] body, where the ( touches the name */
static void add_directive(const struct token *directive, struct names *names)
{
    struct syntax inner = syntax_of(tokens_of_directive(directive));
    const struct token *name = syntax_at(&inner, 1);
    struct names own = {0};
    size_t start = 1;

    if (syntax_is(&inner, 0, "define")) {
        bool has_parameters =
            syntax_is(&inner, 2, "(") && syntax_at(&inner, 2)->text == name->text + name->length;

        start = has_parameters ? syntax_skip(&inner, 2) : 2;
        for (size_t at = 3; at < start; at++)
            add_token(&own.locals, syntax_at(&inner, at));
    }
    if (syntax_is(&inner, 0, "define if ifdef ifndef elif pragma"))
        names_collect(&inner, start, inner.tokens.count, &own);
    set_add_all(&names->uses, &own.uses);
    set_add_all(&names->launches, &own.launches);
    names_release(&own);
    syntax_release(&inner);
}

void names_collect(const struct syntax *syntax, size_t start, size_t end, struct names *names)
{
    for (size_t at = start; at < end && at < syntax->tokens.count; at++) {
        const struct token *token = syntax_at(syntax, at);

        if (token->kind == TOKEN_DIRECTIVE) {
            add_directive(token, names);
        } else if (token->kind == TOKEN_NAME) {
            add_use(syntax, at, names);
            if (at == start || may_start_declaration(syntax, at))
                add_declared(syntax, at, at == start, &names->locals);
        } else if (token_is(token, "(") && syntax_is(syntax, at - 1, "] __device__") &&
                   syntax_is(syntax, syntax_skip(syntax, at), "{ -> mutable")) {
            add_parameters(syntax, at, syntax->closers[at], &names->locals);
        }
    }
    set_remove_all(&names->uses, &names->locals);
    set_remove_all(&names->launches, &names->locals);
}

void names_merge(struct names *names, const struct names *more)
{
    set_add_all(&names->uses, &more->uses);
    set_add_all(&names->locals, &more->locals);
    set_add_all(&names->launches, &more->launches);
}

void names_release(struct names *names)
{
    set_release(&names->uses);
    set_release(&names->locals);
    set_release(&names->launches);
}
