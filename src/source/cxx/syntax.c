/* Tokens with their brackets paired up. */
#include "source/cxx/syntax.h"

#include "base/alloc.h"

#include <stdlib.h>

/* Keeps a long run of comparisons from being searched again at each <. */
enum { LONGEST_TEMPLATE_ARGUMENTS = 256 };

struct syntax syntax_of(struct tokens tokens)
{
    size_t *closers = xcalloc(tokens.count + 1, sizeof *closers);
    size_t *open = xcalloc(tokens.count, sizeof *open), depth = 0;

    for (size_t i = 0; i < tokens.count; i++) {
        closers[i] = i;
        if (token_among(&tokens.items[i], "( [ {")) {
            closers[i] = tokens.count;
            open[depth++] = i;
        } else if (depth && token_among(&tokens.items[i], ") ] }")) {
            closers[open[--depth]] = i;
        }
    }
    free(open);
    return (struct syntax){tokens, closers};
}

void syntax_release(struct syntax *syntax)
{
    tokens_release(&syntax->tokens);
    free(syntax->closers);
    syntax->closers = NULL;
}

const struct token *syntax_at(const struct syntax *syntax, size_t index)
{
    return &syntax->tokens.items[index < syntax->tokens.count ? index : syntax->tokens.count];
}

bool syntax_is(const struct syntax *syntax, size_t index, const char *words)
{
    return token_among(syntax_at(syntax, index), words);
}

size_t syntax_skip(const struct syntax *syntax, size_t index)
{
    size_t count = syntax->tokens.count;

    return index < count && syntax->closers[index] < count ? syntax->closers[index] + 1 : count;
}

size_t syntax_skip_angles(const struct syntax *syntax, size_t index)
{
    int depth = 0, steps = 0;

    if (!syntax_is(syntax, index, "<") || syntax_is(syntax, index + 1, "< ="))
        return index;
    for (size_t at = index; at < syntax->tokens.count && steps++ < LONGEST_TEMPLATE_ARGUMENTS;
         at = syntax_skip(syntax, at)) {
        if (syntax_is(syntax, at, "; { } ) ]"))
            break;
        if (syntax_is(syntax, at, "<") && syntax_is(syntax, at + 1, "<"))
            at++;
        else if (syntax_is(syntax, at, "<"))
            depth++;
        else if (syntax_is(syntax, at, ">") && --depth == 0)
            return at + 1;
    }
    return index;
}

size_t syntax_next_comma(const struct syntax *syntax, size_t index, size_t end)
{
    while (index < end && index < syntax->tokens.count && !syntax_is(syntax, index, ", ;")) {
        bool may_open = index > 0 && syntax_at(syntax, index - 1)->kind == TOKEN_NAME;
        size_t after = may_open ? syntax_skip_angles(syntax, index) : index;

        index = after > index ? after : syntax_skip(syntax, index);
    }
    return index < end ? index : end;
}
