/* Finds where a cell's code stops short. */
#include "source/compose/unfinished.h"

#include "base/alloc.h"

#include <stdlib.h>

static const char OPENERS[] = "([{", CLOSERS[] = ")]}";

static const struct token *find_unpaired(const struct tokens *tokens, struct buf *error)
{
    size_t *open = xcalloc(tokens->count + 1, sizeof *open), depth = 0;
    const struct token *found = NULL, *token = tokens->items;

    for (; token->kind != TOKEN_END && !found; token++) {
        const struct token *opener = depth ? &tokens->items[open[depth - 1]] : NULL;

        if (token_among(token, "( [ {")) {
            open[depth++] = (size_t)(token - tokens->items);
        } else if (!token_among(token, ") ] }")) {
            continue;
        } else if (!opener) {
            buf_addf(error, "this '%c' closes nothing", *token->text);
            found = token;
        } else {
            if (strchr(CLOSERS, *token->text) - CLOSERS != strchr(OPENERS, *opener->text) - OPENERS)
                break;
            depth--;
        }
    }
    /* With two kinds crossed, the compiler knows better which of them is at fault. */
    if (!found && depth && token->kind == TOKEN_END) {
        found = &tokens->items[open[depth - 1]];
        buf_addf(error, "this '%c' is never closed", *found->text);
    }
    free(open);
    return found;
}

/* The branches of an #if, or a macro, may hold a bracket's partner. */
static bool may_hide_brackets(const struct tokens *tokens)
{
    for (const struct token *token = tokens->items; token->kind != TOKEN_END; token++)
        if (token->kind == TOKEN_DIRECTIVE &&
            memmem(token->text, token->length, "else", strlen("else")))
            return true;
    return tokens->unfinished;
}

static bool ends_in_operator(const struct tokens *tokens)
{
    const struct token *last = &tokens->items[tokens->count - 1];

    if (token_among(last, "+ -"))
        return tokens->count < 2 || !token_equals(last, last - 1);
    return token_among(last, "* / % & | ^ ! ~ = < ? : , . -> ::");
}

int unfinished_find(struct cursor code, const struct items *cell, struct buf *error)
{
    struct tokens tokens = tokens_read(code.at, strlen(code.at));
    const struct token *unpaired =
        may_hide_brackets(&tokens) ? NULL : find_unpaired(&tokens, error);
    int line = unpaired ? code.line + unpaired->line - 1 : 0;

    if (!line && tokens.count && !tokens.unfinished && ends_in_operator(&tokens)) {
        buf_adds(error, "the cell ends in the middle of an expression");
        line = code.line + tokens.items[tokens.count - 1].line - 1;
    }
    for (size_t i = 0; i < cell->count && !line; i++) {
        if (cell->items[i].lacks_semicolon) {
            buf_adds(error, "expected a semicolon (';') at the end of this declaration");
            line = cell->items[i].last_line;
        }
    }
    tokens_release(&tokens);
    return line;
}
