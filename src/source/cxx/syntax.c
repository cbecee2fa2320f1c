/* Tokens with their brackets paired up. */
#include "source/cxx/syntax.h"

#include "base/alloc.h"

#include <stdlib.h>

/* Keeps a long run of comparisons from being searched again at each <. */
enum { DEEPEST_TEMPLATE = 64 };

/* The loops here ask this of every token, in megabytes of headers. 0 if it is no punctuation. */
static int mark_of(const struct token *token)
{
    return token->kind == TOKEN_PUNCTUATION && token->length == 1 ? token->text[0] : 0;
}

static bool is_opener(int mark)
{
    return mark == '(' || mark == '[' || mark == '{';
}

static bool is_closer(int mark)
{
    return mark == ')' || mark == ']' || mark == '}';
}

struct syntax syntax_of(struct tokens tokens)
{
    size_t *closers = xcalloc(tokens.count + 1, sizeof *closers);
    size_t *open = xcalloc(tokens.count, sizeof *open), depth = 0;

    for (size_t i = 0; i < tokens.count; i++) {
        int mark = mark_of(&tokens.items[i]);

        closers[i] = i;
        if (is_opener(mark)) {
            closers[i] = tokens.count;
            open[depth++] = i;
        } else if (depth && is_closer(mark)) {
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

bool syntax_has(const struct syntax *syntax, size_t start, size_t end, const char *words)
{
    for (size_t at = start; at < end && at < syntax->tokens.count; at++)
        if (syntax_is(syntax, at, words))
            return true;
    return false;
}

size_t syntax_find(const struct syntax *syntax, size_t index, size_t end, const char *words)
{
    while (index < end && index < syntax->tokens.count && !syntax_is(syntax, index, words))
        index = syntax_skip(syntax, index);
    return index < end ? index : end;
}

/* 1 for a < that may open template arguments, -1 for a > that may close them, and otherwise 0. */
static int angle_at(const struct syntax *syntax, size_t index)
{
    const struct token *token = syntax_at(syntax, index);

    if (mark_of(token) == '<')
        return syntax_at(syntax, index - 1)->kind == TOKEN_NAME && mark_of(token + 1) != '<' &&
               mark_of(token + 1) != '=';
    if (mark_of(token) == '>')
        return mark_of(token + 1) == '=' && token[1].text == token->text + 1 ? 0 : -1;
    return 0;
}

size_t syntax_skip_angles(const struct syntax *syntax, size_t index)
{
    int depth = 0;

    if (angle_at(syntax, index) <= 0)
        return index;
    for (size_t at = index; at < syntax->tokens.count && depth < DEEPEST_TEMPLATE;
         at = syntax_skip(syntax, at)) {
        int mark = mark_of(syntax_at(syntax, at));
        /* Unlike a body, the braces of A<B{}> have an operator after them. */
        bool is_body = mark == '{' && !syntax_is(syntax, syntax_skip(syntax, at),
                                                 "> < , . ( ? : & | = ! + - * / % ...");

        if (mark == ';' || is_closer(mark) || is_body)
            break;
        depth += angle_at(syntax, at);
        if (depth == 0)
            return at + 1;
    }
    return index;
}

size_t syntax_step(const struct syntax *syntax, size_t index)
{
    size_t after = syntax_skip_angles(syntax, index);

    return after > index ? after : syntax_skip(syntax, index);
}

size_t syntax_next_comma(const struct syntax *syntax, size_t index, size_t end)
{
    while (index < end && index < syntax->tokens.count && !syntax_is(syntax, index, ", ;"))
        index = syntax_step(syntax, index);
    return index < end ? index : end;
}

size_t syntax_opener(const struct syntax *syntax, size_t close)
{
    bool is_angle = syntax_is(syntax, close, ">");
    int depth = 0;

    for (size_t at = close; at < syntax->tokens.count && !syntax_is(syntax, at, ";"); at--) {
        int mark = mark_of(syntax_at(syntax, at));

        if (is_angle && is_closer(mark)) {
            at = syntax_opener(syntax, at);
            if (at == syntax->tokens.count)
                break;
            continue;
        }
        depth += is_angle ? angle_at(syntax, at) : is_opener(mark) - is_closer(mark);
        if (depth == 0)
            return at;
    }
    return syntax->tokens.count;
}
