/* Tells a variable's arguments from a function's parameters. */
#include "source/cxx/arguments.h"

#include "source/cxx/keywords.h"
#include "source/cxx/reader.h"

#include <stdlib.h>

enum verdict { UNSURE, A_TYPE, A_VALUE };

static bool is_enumerator(const struct syntax *syntax, size_t at)
{
    while (syntax_is(syntax, at - 1, ","))
        for (at--; at && !syntax_is(syntax, at - 1, ", { ( ;");)
            at--;
    if (!syntax_is(syntax, at - 1, "{"))
        return false;
    for (at--; syntax_at(syntax, at - 1)->kind == TOKEN_NAME || syntax_is(syntax, at - 1, ": ::");)
        if (syntax_is(syntax, --at, "enum"))
            return true;
    return false;
}

static bool is_in_typedef(const struct syntax *syntax, size_t at)
{
    for (; at && !syntax_is(syntax, at - 1, "; {"); at--)
        if (syntax_is(syntax, at - 1, "typedef }"))
            return true;
    return false;
}

/* What one occurrence of a name shows. */
static enum verdict judge(const struct syntax *syntax, size_t at)
{
    bool follows_type = syntax_is(syntax, at - 1, "* & > const " KEYWORDS_TYPE) ||
                        reader_is_identifier(syntax, at - 1);

    if (syntax_is(syntax, at - 1, ". ->"))
        return UNSURE;
    if (syntax_is(syntax, at - 1, "using typename " KEYWORDS_CLASS) ||
        reader_is_identifier(syntax, at + 1))
        return A_TYPE;
    if (syntax_is(syntax, at + 1, "=") ||
        (syntax_is(syntax, at + 1, ", }") && is_enumerator(syntax, at)))
        return A_VALUE;
    if (follows_type && syntax_is(syntax, at + 1, "; { [ ("))
        return is_in_typedef(syntax, at) ? A_TYPE : A_VALUE;
    return UNSURE;
}

static bool was_a_value(const struct syntax *syntax, size_t name)
{
    enum verdict verdict = UNSURE;

    for (size_t at = name; at-- > 0 && verdict == UNSURE;)
        if (token_equals(syntax_at(syntax, at), syntax_at(syntax, name)))
            verdict = judge(syntax, at);
    return verdict == A_VALUE;
}

bool arguments_are_values(const struct syntax *syntax, size_t open)
{
    struct reader reader = {.syntax = syntax, .at = open + 1};
    struct qualified_name name;

    if (!reader_name(&reader, &name) || syntax_at(syntax, reader.at)->kind == TOKEN_NAME ||
        reader_sees(&reader, "... = ::"))
        return false;

    enum token_kind next = syntax_at(syntax, reader.at + 1)->kind;
    if (reader_sees(&reader, "+ - / % | ^ ? . -> { !") ||
        (reader_sees(&reader, "* & (") && (next == TOKEN_NUMBER || next == TOKEN_CHARACTER)))
        return true;
    return was_a_value(syntax, name.last);
}

bool arguments_start_with_type(const struct syntax *syntax, size_t open, const struct set *types)
{
    struct reader reader = {.syntax = syntax, .at = open + 1};
    struct qualified_name name;

    if (!reader_name(&reader, &name) || !reader_sees(&reader, ", ) * & ["))
        return false;

    char *text = token_text(syntax_at(syntax, name.last));
    bool is_type = set_has(types, text);
    free(text);
    return is_type;
}
