/* The shapes of kernel launches and of divergent loops. */
#include "device/cpu/rewrite/launch_syntax.h"

#include "source/cxx/keywords.h"

static bool is_operand_name(const struct token *token)
{
    return token->kind == TOKEN_NAME && !token_among(token, KEYWORDS_STATEMENT);
}

/* Whether the group or name that starts at `index` continues an expression to its left. */
static bool ends_operand(const struct syntax *syntax, size_t index)
{
    const struct token *token = syntax_at(syntax, index);

    if (!token_is(token, ")"))
        return is_operand_name(token) || token_among(token, "] >");

    /* The parenthesis after `if` belongs to the statement; a cast is not part of the callee. */
    size_t open = syntax_opener(syntax, index);
    return open < syntax->tokens.count && open > 0 && !syntax_is(syntax, index - 1, "void") &&
           !syntax_is(syntax, open - 1, "if while for switch constexpr");
}

/* callee = [ "::" ] primary { ( "::" | "." | "->" ) [ "template" ] name | group } */
size_t launch_syntax_callee(const struct syntax *syntax, size_t launch)
{
    size_t first = launch;

    while (first > 0) {
        const struct token *before = syntax_at(syntax, first - 1);
        bool after_name = first < launch && syntax_at(syntax, first)->kind == TOKEN_NAME;

        if (after_name && !token_among(before, ":: . -> template"))
            break;
        if (after_name) {
            first--;
        } else if (!ends_operand(syntax, first - 1)) {
            break;
        } else {
            first = before->kind == TOKEN_NAME ? first - 1 : syntax_opener(syntax, first - 1);
            if (first == syntax->tokens.count)
                return first;
        }
    }
    return first < launch ? first : syntax->tokens.count;
}

size_t launch_syntax_closer(const struct syntax *syntax, size_t launch)
{
    size_t none = syntax->tokens.count;

    for (size_t at = launch + 3; at < none && !syntax_is(syntax, at, "; ) ] }");
         at = syntax_skip(syntax, at))
        if (syntax_is(syntax, at, ">") && syntax_is(syntax, at + 1, ">") &&
            syntax_is(syntax, at + 2, ">") && syntax_is(syntax, at + 3, "("))
            return at;
    return none;
}

size_t launch_syntax_divergent_loop(const struct syntax *syntax, size_t keyword)
{
    size_t none = syntax->tokens.count;
    size_t close = syntax_is(syntax, keyword + 1, "(") ? syntax->closers[keyword + 1] : none;

    if (close == none)
        return none;

    size_t condition = syntax_find(syntax, keyword + 2, close, ";") + 1;
    if (syntax_find(syntax, condition, close, ";") == close)
        return none;

    size_t end = syntax_find(syntax, close + 1, none, "{ ;");
    end = syntax_is(syntax, end, "{") ? syntax->closers[end] : end;
    return syntax_has(syntax, close + 1, end, "if") &&
                   !syntax_has(syntax, close + 1, end, "__syncthreads __syncwarp")
               ? close
               : none;
}
