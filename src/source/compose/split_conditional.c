/* Makes items of an #if and what its branches hold. */
#include "source/compose/split_conditional.h"

#include "base/multimap.h"
#include "base/text.h"
#include "source/compose/split_directive.h"
#include "source/compose/split_statement.h"
#include "source/cxx/directives.h"

#include <stdlib.h>

/* Whether the branch between two directives ends in the middle of something. */
static bool is_ragged(const struct splitter *splitter, size_t open, size_t close)
{
    const struct syntax *syntax = splitter->syntax;
    struct buf unused = BUF_INIT;
    bool is_open = false;
    size_t at = open + 1;

    while (at < close && !syntax_is(syntax, at, ") ] }")) {
        size_t after =
            is_open ? at : macros_expand_at(&splitter->vocabulary->macros, syntax, at, &unused);

        if (after > at) {
            buf_trim_end(&unused);
            is_open = !text_ends(buf_text(&unused), ";") && !text_ends(buf_text(&unused), "}");
        } else if (syntax_at(syntax, at)->kind != TOKEN_DIRECTIVE) {
            is_open = !syntax_is(syntax, at, "; {");
        }
        buf_truncate(&unused, 0);
        at = after > at ? after : syntax_skip(syntax, at);
    }
    buf_release(&unused);
    return at != close || is_open;
}

/* Such a conditional stays in one piece with the rest of what it began. */
static size_t add_ragged(struct splitter *splitter, size_t start, size_t endif, size_t end)
{
    const struct syntax *syntax = splitter->syntax;
    size_t at = start;
    struct buf text = BUF_INIT;

    while (at < endif)
        at = syntax_skip(syntax, at);
    if (at == endif && !syntax_is(syntax, endif - 1, ";"))
        at = split_statement_end(syntax, at, end);
    at = directives_extend_to_endif(syntax, start, at);
    for (size_t i = start; i < at; i++) {
        const struct token *token = syntax_at(syntax, i);

        if (directives_match(token, "else elif", NULL, NULL))
            i = directives_end_of_branch(syntax, i) - 1;
        else if (!directives_match(token, "if ifdef ifndef endif pragma", NULL, NULL))
            buf_addf(&text, "%.*s%s", (int)token->length, token->text,
                     token_touches_next(token) ? "" : "\n");
    }

    struct items parts = splitter_aside(splitter, buf_text(&text));
    struct item *item = splitter_add(splitter, ITEM_ASSERTION, start, at);
    splitter_adopt(item, &parts);
    item->is_opaque = true;
    items_release(&parts);
    buf_release(&text);
    return at;
}

static void split_branches(struct splitter *splitter, const struct positions *directives)
{
    struct buf condition = BUF_INIT;

    split_directive_branches(splitter, directives->items, directives->count);
    buf_adds(&condition, splitter->condition ? splitter->condition : "");
    for (size_t i = 0; i + 1 < directives->count; i++) {
        const struct token *directive = syntax_at(splitter->syntax, directives->items[i]);
        struct tokens words = tokens_of_directive(directive);
        char *guard = split_directive_guard(splitter, directives->items[i]);
        struct splitter inner = *splitter;

        for (const struct token *word = words.items; word->kind != TOKEN_END; word++)
            buf_addf(&condition, "%.*s ", (int)word->length, word->text);
        inner.guard = guard;
        inner.condition = condition.data;
        inner.depth++;
        if (!directives_open_dead_branch(directive))
            splitter->split_range(&inner, directives->items[i] + 1, directives->items[i + 1]);
        free(guard);
        tokens_release(&words);
    }
    buf_release(&condition);
}

size_t split_conditional(struct splitter *splitter, size_t start, size_t end)
{
    const struct syntax *syntax = splitter->syntax;
    struct positions directives = {0};
    bool ragged = false;
    size_t at = start;

    *APPEND(directives.items, directives.count) = at;
    while (at < end && !directives_match(syntax_at(syntax, at), "endif", NULL, NULL)) {
        size_t next = directives_end_of_branch(syntax, at);

        ragged |=
            !directives_open_dead_branch(syntax_at(syntax, at)) && is_ragged(splitter, at, next);
        *APPEND(directives.items, directives.count) = at = next;
    }
    if (at >= end) {
        splitter_add(splitter, ITEM_ASSERTION, start, end);
        at = end;
    } else if (ragged) {
        at = add_ragged(splitter, start, at, end);
    } else {
        split_branches(splitter, &directives);
        at++;
    }
    free(directives.items);
    return at;
}

size_t split_conditional_within(struct splitter *splitter, size_t start, size_t end)
{
    const struct syntax *syntax = splitter->syntax;
    size_t at = start;

    if (splitter->depth >= DEEPEST_NESTING || syntax_is(syntax, start, BLOCK_KEYWORDS))
        return 0;
    while (at < end && !syntax_is(syntax, at, "; {") &&
           syntax_at(syntax, at)->kind != TOKEN_DIRECTIVE)
        at = syntax_skip(syntax, at);
    if (at >= end || !directives_match(syntax_at(syntax, at), "if ifdef ifndef pragma", NULL, NULL))
        return 0;

    size_t last = directives_extend_to_endif(syntax, at, at + 1) - 1;
    return last < end ? add_ragged(splitter, start, last, end) : 0;
}
