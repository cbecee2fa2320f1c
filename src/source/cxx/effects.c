/* What making a variable, or an object of a class, may do. */
#include "source/cxx/effects.h"

#include "base/alloc.h"
#include "source/cxx/keywords.h"
#include "source/cxx/lambdas.h"
#include "source/cxx/reader.h"

#include <stdlib.h>

static void add_name(const struct syntax *syntax, size_t at, struct effects *effects)
{
    const struct token *name = syntax_at(syntax, at), *scope = syntax_at(syntax, at - 2);
    bool in_library = syntax_is(syntax, at - 1, "::") && token_among(scope, "std thrust");

    if (syntax_is(syntax, at - 1, ". ->")) {
        effects->acts |= syntax_is(syntax, at + 1, "(") && !token_among(name, "size data");
    } else if (in_library) {
        char *qualified =
            xasprintf("%.*s::%.*s", (int)scope->length, scope->text, (int)name->length, name->text);

        set_add(&effects->names, qualified);
        free(qualified);
    } else if (!syntax_is(syntax, at + 1, "::")) {
        set_add_bytes(&effects->names, name->text, name->length);
    }
}

static bool is_doubled(const struct token *token)
{
    return token_touches_next(token) && token_equals(token, token + 1);
}

/* Whether it is = or the end of += and its kin, and no part of a comparison. */
static bool is_assignment(const struct syntax *syntax, size_t at)
{
    const struct token *before = syntax_at(syntax, at - 1);

    return syntax_is(syntax, at, "=") && !is_doubled(syntax_at(syntax, at)) &&
           !(token_touches_next(before) && token_among(before, "= ! < >") &&
             !is_doubled(syntax_at(syntax, at - 2)));
}

/* Returns whether there is an assignment, other than to a designator. */
static bool add_range(const struct syntax *syntax, size_t start, size_t end,
                      struct effects *effects)
{
    bool assigns = false;

    for (size_t at = start; at < end; at++) {
        const struct token *token = syntax_at(syntax, at);
        size_t after_lambda = lambdas_end(syntax, at);

        if (after_lambda && !syntax_is(syntax, after_lambda, "( )")) {
            add_range(syntax, at + 1, syntax->closers[at], effects);
            at = after_lambda - 1;
        } else if (token_among(token, "sizeof alignof " KEYWORDS_TYPE_OF " " KEYWORDS_ATTRIBUTE)) {
            effects->acts |= token_among(token, KEYWORDS_TYPE_OF);
            at = syntax_skip(syntax, at + 1) - 1;
        } else if (reader_is_identifier(syntax, at)) {
            add_name(syntax, at, effects);
        } else {
            effects->acts |= token_among(token, "throw delete asm __asm__") ||
                             token->kind == TOKEN_DIRECTIVE ||
                             (token_among(token, "+ -") && is_doubled(token));
            effects->has_operators |= token_among(token, "+ - * / % & | ^ < > ! ~ new");
            assigns |= is_assignment(syntax, at) &&
                       !(syntax_is(syntax, at - 2, ".") && syntax_is(syntax, at - 3, "{ ,"));
        }
    }
    return assigns;
}

void effects_of_tokens(const struct syntax *syntax, size_t start, size_t end,
                       struct effects *effects)
{
    size_t initialiser = syntax_find(syntax, start, end, "=");

    effects->acts |= add_range(syntax, start, initialiser, effects);
    effects->acts |= add_range(syntax, initialiser + 1, end, effects);
}

/* The index after the member that starts here. */
static size_t end_of_member(const struct syntax *syntax, size_t at, size_t close)
{
    bool has_parameters = false;

    for (; at < close && !syntax_is(syntax, at, ";"); at = syntax_step(syntax, at)) {
        size_t after = syntax_skip(syntax, at);

        has_parameters |= syntax_is(syntax, at, "(");
        if (has_parameters && syntax_is(syntax, at, "{") && !syntax_is(syntax, after, ", { ;"))
            return after;
    }
    return at + 1;
}

static void add_member(const struct syntax *syntax, size_t start, size_t end,
                       const struct token *class_name, struct effects *effects)
{
    size_t open = start;

    while (open < end && (!syntax_is(syntax, open, "( = { operator") ||
                          syntax_is(syntax, open - 1, KEYWORDS_TYPE_OF " " KEYWORDS_ATTRIBUTE)))
        open = syntax_step(syntax, open);

    bool is_special =
        syntax_is(syntax, open, "operator") ||
        (syntax_is(syntax, open, "(") && token_equals(syntax_at(syntax, open - 1), class_name));
    if (!is_special && syntax_is(syntax, open, "(") && !syntax_is(syntax, open + 1, "*"))
        return;
    effects->acts |= is_special && !syntax_has(syntax, open, end, "{ default delete");
    /* Assigning is harmless, since any variable outside the class is among the names. */
    add_range(syntax, start, end, effects);
}

void effects_of_class(const struct syntax *syntax, const struct declaration *type,
                      struct effects *effects)
{
    size_t close = syntax->closers[type->class_body];

    if (syntax_is(syntax, type->class_key, "enum"))
        return;
    add_range(syntax, type->class_key, type->class_body, effects);
    for (size_t at = type->class_body + 1, end; at < close; at = end) {
        end = end_of_member(syntax, at, close);
        add_member(syntax, at, end < close ? end : close, syntax_at(syntax, type->name), effects);
    }
}

void effects_merge(struct effects *effects, const struct effects *more)
{
    set_add_all(&effects->names, &more->names);
    effects->acts |= more->acts;
    effects->has_operators |= more->has_operators;
}

void effects_release(struct effects *effects)
{
    set_release(&effects->names);
}
