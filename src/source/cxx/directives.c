/* Questions about the directives among tokens. */
#include "source/cxx/directives.h"

bool directives_match(const struct token *token, const char *first, const char *second,
                      const char *third)
{
    if (token->kind != TOKEN_DIRECTIVE)
        return false;

    struct syntax inner = syntax_of(tokens_of_directive(token));
    bool matches = syntax_is(&inner, 0, first) && (!second || syntax_is(&inner, 1, second)) &&
                   (!third || syntax_is(&inner, 2, third));
    syntax_release(&inner);
    return matches;
}

bool directives_open_conditional(const struct token *token)
{
    return directives_match(token, "if ifdef ifndef", NULL, NULL);
}

bool directives_open_dead_branch(const struct token *token)
{
    return directives_match(token, "if", "0", NULL) &&
           !directives_match(token, "if", "0", "| = < + !");
}

size_t directives_end_of_branch(const struct syntax *syntax, size_t at)
{
    for (int depth = 1; depth && ++at < syntax->tokens.count;) {
        const struct token *token = syntax_at(syntax, at);

        depth += directives_open_conditional(token);
        depth -= directives_match(token, depth == 1 ? "else elif elifdef elifndef endif" : "endif",
                                  NULL, NULL);
    }
    return at;
}

size_t directives_extend_to_endif(const struct syntax *syntax, size_t start, size_t end)
{
    size_t at = start;

    for (int depth = 0; (at < end || depth) && at < syntax->tokens.count; at++) {
        depth += directives_open_conditional(syntax_at(syntax, at));
        depth -= depth && directives_match(syntax_at(syntax, at), "endif", NULL, NULL);
    }
    return at;
}
