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

/* Steps over what may precede a macro that writes the rest of a declaration. */
static size_t skip_specifiers(const struct syntax *syntax, size_t at)
{
    for (;;) {
        if (syntax_is(syntax, at, "template"))
            at = syntax_skip_angles(syntax, at + 1);
        else if (syntax_is(syntax, at, "extern") && syntax_at(syntax, at + 1)->kind == TOKEN_STRING)
            at += 2;
        else if (syntax_is(syntax, at, KEYWORDS_ATTRIBUTE))
            at = syntax_skip(syntax, at + 1);
        else if (syntax_is(syntax, at, KEYWORDS_QUALIFIER " " KEYWORDS_TYPE))
            at++;
        else
            return at;
    }
}

/* `text` is what the tokens from `start` to `after` expand to. The macro's name is at `use`. */
static size_t add_expansion(struct splitter *splitter, size_t start, size_t use, size_t after,
                            size_t end, struct buf *text)
{
    const struct syntax *syntax = splitter->syntax;
    struct syntax expansion = syntax_of(tokens_read(buf_text(text), text->length));
    bool is_loop = syntax_is(&expansion, 0, BLOCK_KEYWORDS " return");
    bool is_whole =
        syntax_is(&expansion, expansion.tokens.count - 1, "; }") &&
        (syntax_at(syntax, after)->kind != TOKEN_PUNCTUATION || syntax_is(syntax, after, "; }"));
    bool has_arguments = after > use + 1;
    bool is_telling = has_arguments || (use == start ? decides_kind(&expansion) : is_whole);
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
        item->is_opaque |= is_whole || has_arguments;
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
    if (splitter->depth >= DEEPEST_NESTING)
        return 0;

    const struct syntax *syntax = splitter->syntax;
    const struct macros *macros = &splitter->vocabulary->macros;
    struct buf text = BUF_INIT;
    size_t use = start, after = macros_expand_at(macros, syntax, use, &text);

    if (after == use && (use = skip_specifiers(syntax, start)) > start) {
        buf_truncate(&text, 0);
        add_source(syntax, start, use, &text);
        after = macros_expand_at(macros, syntax, use, &text);
    }
    size_t next =
        after > use && after <= end ? add_expansion(splitter, start, use, after, end, &text) : 0;

    buf_release(&text);
    return next;
}
