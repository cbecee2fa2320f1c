/* Whether code may change a variable. */
#include "source/cxx/stores.h"

#include "base/alloc.h"
#include "source/cxx/keywords.h"
#include "source/cxx/reader.h"

#include <stdlib.h>

#define ONLY_READS                                                                                 \
    "printf fprintf sprintf snprintf puts assert sizeof cudaMemcpyFromSymbol "                     \
    "cudaMemcpyFromSymbolAsync"
#define OVERWRITES_FIRST                                                                           \
    "cudaMemcpyToSymbol cudaMemcpyToSymbolAsync cudaMemcpy cudaMemset memcpy memset cudaMalloc "   \
    "cudaMallocManaged cudaMallocHost"

/* The index after the subscripts and members that follow a name. */
static size_t end_of_access(const struct syntax *syntax, size_t at)
{
    for (at++; syntax_is(syntax, at, "[ . ->");)
        at = syntax_is(syntax, at, "[") ? syntax_skip(syntax, at) : at + 2;
    return at;
}

static bool is_pair(const struct syntax *syntax, size_t at, const char *marks)
{
    const struct token *token = syntax_at(syntax, at);

    return token_among(token, marks) && token_touches_next(token) && token_equals(token, token + 1);
}

static bool is_plain_assignment(const struct syntax *syntax, size_t at)
{
    return syntax_is(syntax, at, "=") && !is_pair(syntax, at, "=");
}

static bool is_changed(const struct syntax *syntax, size_t name, size_t after)
{
    size_t equals = after + 1 + is_pair(syntax, after, "< >");

    return is_plain_assignment(syntax, after) || is_pair(syntax, after, "+ -") ||
           is_pair(syntax, name - 2, "+ - >") ||
           (syntax_is(syntax, equals, "=") &&
            (syntax_is(syntax, after, "+ - * / % & | ^") || equals > after + 1)) ||
           (syntax_is(syntax, name - 1, "&") && syntax_is(syntax, name - 2, "( , = ) return")) ||
           (after > name + 1 && syntax_is(syntax, after, "(") &&
            !syntax_is(syntax, after - 1, "size empty length"));
}

void stores_scan(const char *text, const struct set *variables, struct stores *stores)
{
    struct syntax syntax = syntax_of(tokens_read(text, strlen(text)));
    size_t *calls = xcalloc(syntax.tokens.count + 1, sizeof *calls), depth = 0;

    for (size_t at = 0; at < syntax.tokens.count; at++) {
        while (depth && syntax.closers[calls[depth - 1]] <= at)
            depth--;
        if (syntax_is(&syntax, at, "( [ {"))
            calls[depth++] = at;
        if (!reader_is_identifier(&syntax, at) || syntax_is(&syntax, at - 1, ". ->"))
            continue;

        char *name = token_text(syntax_at(&syntax, at));
        size_t after = end_of_access(&syntax, at), open = depth ? calls[depth - 1] : 0;
        bool is_in_call = depth && syntax_is(&syntax, open, "(") &&
                          !syntax_is(&syntax, open - 1, ONLY_READS " " KEYWORDS_STATEMENT);
        bool is_argument =
            is_in_call && syntax_is(&syntax, at - 1, "( ,") && syntax_is(&syntax, after, ") , +");
        bool is_target = is_in_call && syntax_is(&syntax, open - 1, OVERWRITES_FIRST) &&
                         syntax_next_comma(&syntax, open + 1, at) == at;

        if (set_has(variables, name)) {
            if (is_target || is_changed(&syntax, at, after) ||
                (is_argument && syntax_is(&syntax, open - 1, "swap")))
                set_add(&stores->stored, name);
            if (is_argument && !syntax_is(&syntax, open - 1, OVERWRITES_FIRST))
                set_add(&stores->handed, name);
            if (set_add(&stores->mentioned, name) &&
                (is_target || is_plain_assignment(&syntax, after)))
                set_add(&stores->overwritten, name);
        }
        free(name);
    }
    free(calls);
    syntax_release(&syntax);
}

void stores_release(struct stores *stores)
{
    set_release(&stores->stored);
    set_release(&stores->handed);
    set_release(&stores->overwritten);
    set_release(&stores->mentioned);
}
