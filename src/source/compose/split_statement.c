/* Makes an item of a statement. */
#include "source/compose/split_statement.h"

#include "base/alloc.h"
#include "source/cxx/directives.h"
#include "source/cxx/keywords.h"

#include <stdlib.h>

void split_statement_close(struct item *item)
{
    char *closed = xasprintf("%s;", item->text);

    free(item->text);
    item->text = closed;
}

/* statement = anything up to ";" | keyword ... block */
size_t split_statement(struct splitter *splitter, size_t start, size_t end,
                       const struct syntax *opening, size_t first)
{
    const struct syntax *syntax = splitter->syntax;
    bool takes_block = syntax_is(opening, first, BLOCK_KEYWORDS);
    bool has_no_value = takes_block || syntax_is(opening, first, KEYWORDS_STATEMENT " asm delete");
    size_t at = start;

    for (; at < end; at = syntax_skip(syntax, at)) {
        bool is_block = takes_block && syntax_is(syntax, at, "{") &&
                        (at <= start + 1 || syntax_is(syntax, at - 1, ") else do try"));

        /* A launch, or a macro that is used as a loop. */
        has_no_value |= token_opens_launch(syntax_at(syntax, at)) ||
                        (syntax_is(syntax, at, "{") && syntax_is(syntax, at - 1, ")"));
        if (is_block || syntax_is(syntax, at, ";")) {
            at = directives_extend_to_endif(syntax, start, syntax_skip(syntax, at));
            splitter_add(splitter, ITEM_STATEMENT, start, at);
            return at;
        }
    }

    bool is_last = at >= syntax->tokens.count && syntax->closers[start] < syntax->tokens.count;
    bool is_result = is_last && !has_no_value;
    struct item *item = splitter_add(splitter, is_result ? ITEM_RESULT : ITEM_STATEMENT, start, at);
    if (is_last && !is_result && syntax_at(syntax, at - 1)->kind != TOKEN_DIRECTIVE)
        split_statement_close(item);
    return at;
}

size_t split_statement_end(const struct syntax *syntax, size_t at, size_t end)
{
    at = syntax_find(syntax, at, end, "; {");
    if (syntax_is(syntax, at, "{") && syntax_is(syntax, syntax_skip(syntax, at), "; ,"))
        at = syntax_find(syntax, at, end, ";");
    return at < end ? syntax_skip(syntax, at) : end;
}
