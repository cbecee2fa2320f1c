/* Reads what a macro starts from its expansion. */
#include "source/compose/split_macro_use.h"

#include "source/compose/split_statement.h"
#include "source/cxx/keywords.h"

#include <stdlib.h>

static void add_source(const struct syntax *syntax, size_t start, size_t end, struct buf *text)
{
    const struct token *first = syntax_at(syntax, start), *last = syntax_at(syntax, end - 1);

    if (start < end)
        buf_addf(text, "%.*s\n", (int)(last->text + last->length - first->text), first->text);
}

/* Whether a declaration that starts with these words would be misread without them. */
static bool decides_kind(const struct syntax *expansion)
{
    return syntax_has(
        expansion, 0, expansion->tokens.count,
        "__global__ __device__ template typedef const constexpr extern { ; " KEYWORDS_MEMORY);
}

static size_t add_expansion(struct splitter *splitter, size_t start, size_t after, size_t end,
                            struct buf *text)
{
    const struct syntax *syntax = splitter->syntax;
    struct syntax expansion = syntax_of(tokens_read(buf_text(text), text->length));
    bool is_loop = syntax_is(&expansion, 0, BLOCK_KEYWORDS " return");
    bool is_whole =
        syntax_is(&expansion, expansion.tokens.count - 1, "; }") &&
        (syntax_at(syntax, after)->kind != TOKEN_PUNCTUATION || syntax_is(syntax, after, "; }"));
    bool is_telling = decides_kind(&expansion) || after > start + 1;
    size_t next = is_loop && !is_whole ? split_statement(splitter, start, end, &expansion, 0) : 0;

    syntax_release(&expansion);
    if (next || !is_telling)
        return next;
    next =
        is_whole ? after + syntax_is(syntax, after, ";") : split_statement_end(syntax, after, end);
    add_source(syntax, after, next, text);

    struct items parts = splitter_aside(splitter, buf_text(text));
    if (is_whole || (parts.count > items_count_statements(&parts))) {
        struct item *item = splitter_add(splitter, ITEM_ASSERTION, start, next);

        splitter_adopt(item, &parts);
        /* A new form of the macro may define other names. */
        item->is_opaque |= is_whole || after > start + 1;
        if (next == syntax->tokens.count && !syntax_is(syntax, next - 1, "; }") && !is_whole)
            split_statement_close(item);
    } else {
        next = 0;
    }
    items_release(&parts);
    return next;
}

size_t split_macro_use(struct splitter *splitter, size_t start, size_t end)
{
    struct buf text = BUF_INIT;
    size_t after =
        splitter->depth < DEEPEST_NESTING
            ? macros_expand_at(&splitter->vocabulary->macros, splitter->syntax, start, &text)
            : start;
    size_t next =
        after > start && after <= end ? add_expansion(splitter, start, after, end, &text) : 0;

    buf_release(&text);
    return next;
}
