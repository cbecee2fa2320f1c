/* What the code around one line does. Where the tokens leave doubt, it claims nothing. */
#include "source/cxx/lines.h"

#include "base/text.h"
#include "source/cxx/directives.h"

#include <stdlib.h>

static const struct token *first_on_line(const struct syntax *syntax, size_t index)
{
    while (index > 0 && syntax_at(syntax, index - 1)->line == syntax_at(syntax, index)->line)
        index--;
    return syntax_at(syntax, index);
}

static bool ends_condition(const struct syntax *syntax, size_t close)
{
    for (size_t open = close; open-- > 1;)
        if (token_is(syntax_at(syntax, open), "(") && syntax->closers[open] == close)
            return syntax_is(syntax, open - 1, "if for while");
    return false;
}

static bool starts_statement(const struct syntax *syntax, size_t index)
{
    if (index == 0)
        return true;

    const struct token *before = syntax_at(syntax, index - 1);
    bool follows_magic = before->line < syntax_at(syntax, index)->line &&
                         token_is(first_on_line(syntax, index - 1), "%");
    return follows_magic || before->kind == TOKEN_DIRECTIVE ||
           token_among(before, "; { } else do") ||
           (token_is(before, ")") && ends_condition(syntax, index - 1));
}

static bool is_assignment(const struct syntax *syntax, size_t index)
{
    return syntax_is(syntax, index, "=") && !syntax_is(syntax, index + 1, "=");
}

static bool is_declared_here(const struct syntax *syntax, size_t name)
{
    return name > 0 && syntax_at(syntax, name - 1)->kind == TOKEN_NAME &&
           !syntax_is(syntax, name - 1, "return else do");
}

static bool is_named_by_macro(const struct token *token, const struct token *variable)
{
    if (!directives_match(token, "define", NULL, NULL))
        return false;

    char *directive = token_text(token), *name = token_text(variable);
    bool is_named = text_has_word(directive, name);

    free(directive);
    free(name);
    return is_named;
}

static bool is_never_read(const struct syntax *syntax, const struct token *variable)
{
    for (size_t i = 0; i < syntax->tokens.count; i++) {
        const struct token *token = syntax_at(syntax, i);

        if (is_named_by_macro(token, variable))
            return false;
        if (token_equals(token, variable) && !is_assignment(syntax, i + 1) &&
            !(is_declared_here(syntax, i) && syntax_is(syntax, i + 1, ";")))
            return false;
    }
    return true;
}

static bool is_ignored(const struct syntax *syntax, size_t call)
{
    if (!syntax_is(syntax, syntax->closers[call + 1] + 1, ";"))
        return false;
    if (starts_statement(syntax, call))
        return true;
    return call >= 2 && is_assignment(syntax, call - 1) &&
           syntax_at(syntax, call - 2)->kind == TOKEN_NAME &&
           (starts_statement(syntax, call - 2) || is_declared_here(syntax, call - 2)) &&
           is_never_read(syntax, syntax_at(syntax, call - 2));
}

/* The function itself, or one of its versions such as NAME_v2. */
static bool names(const struct token *token, const char *function)
{
    size_t length = strlen(function);

    return token->length >= length && memcmp(token->text, function, length) == 0 &&
           (token->length == length ||
            (token->length == length + 3 && memcmp(token->text + length, "_v", 2) == 0));
}

bool lines_ignore_result(const struct syntax *syntax, int line, const char *function)
{
    bool is_found = false;

    for (size_t i = 0; i < syntax->tokens.count; i++) {
        if (!names(syntax_at(syntax, i), function) || !syntax_is(syntax, i + 1, "(") ||
            line < syntax_at(syntax, i)->line ||
            line > syntax_at(syntax, syntax->closers[i + 1])->line)
            continue;
        if (!is_ignored(syntax, i))
            return false;
        is_found = true;
    }
    return is_found;
}

bool lines_have(const struct syntax *syntax, int line, const char *words)
{
    for (size_t i = 0; i < syntax->tokens.count; i++)
        if (syntax_at(syntax, i)->line == line && syntax_is(syntax, i, words))
            return true;
    return false;
}

/* `int t[4]`, or `int s[4], t[4]`. */
static bool is_declared_as_array(const struct syntax *syntax, const struct token *name)
{
    for (size_t i = 1; i < syntax->tokens.count; i++)
        if (token_equals(syntax_at(syntax, i), name) && syntax_is(syntax, i + 1, "[") &&
            (is_declared_here(syntax, i) ||
             (syntax_is(syntax, i - 1, ",") && syntax_is(syntax, i - 2, "]") &&
              syntax_is(syntax, syntax->closers[i + 1] + 1, "; , = ["))))
            return true;
    return false;
}

static bool has_subscript_ending_at(const struct syntax *syntax, size_t name, int column)
{
    const char *start = first_on_line(syntax, name)->text;

    while (start > syntax_at(syntax, 0)->text && start[-1] != '\n')
        start--;
    for (size_t open = name + 1; syntax_is(syntax, open, "["); open = syntax->closers[open] + 1)
        if (syntax_at(syntax, syntax->closers[open])->text - start + 1 == column)
            return true;
    return false;
}

const struct token *lines_find_array(const struct syntax *syntax, int line, int column)
{
    enum { MOST_CANDIDATES = 64 };
    const struct token *only = NULL;
    bool has_several = false;

    for (size_t i = 0, seen = 0; i < syntax->tokens.count && seen < MOST_CANDIDATES; i++) {
        const struct token *token = syntax_at(syntax, i);

        if (token->line != line || token->kind != TOKEN_NAME || !syntax_is(syntax, i + 1, "["))
            continue;
        seen++;
        if (!is_declared_as_array(syntax, token))
            continue;
        if (has_subscript_ending_at(syntax, i, column))
            return token;
        has_several |= only && !token_equals(only, token);
        only = token;
    }
    return has_several ? NULL : only;
}
