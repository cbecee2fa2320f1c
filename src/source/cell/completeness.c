/* Whether a console should run what has been typed, or ask for another line. */
#include "source/cell/completeness.h"

#include "base/text.h"
#include "source/cell/steps.h"
#include "source/cxx/lexer.h"

#include <string.h>

static enum completeness of_tokens(const struct tokens *tokens)
{
    static const char OPENERS[] = "([{", CLOSERS[] = ")]}";
    struct buf open = BUF_INIT;
    enum completeness completeness = CODE_COMPLETE;

    for (size_t i = 0; i < tokens->count && completeness == CODE_COMPLETE; i++) {
        char byte = tokens->items[i].text[0];

        if (tokens->items[i].kind != TOKEN_PUNCTUATION)
            continue;
        if (strchr(OPENERS, byte))
            buf_addc(&open, CLOSERS[strchr(OPENERS, byte) - OPENERS]);
        else if (strchr(CLOSERS, byte) && (!open.length || open.data[open.length - 1] != byte))
            completeness = CODE_INVALID;
        else if (strchr(CLOSERS, byte))
            buf_truncate(&open, open.length - 1);
    }

    bool dangles = tokens->count && token_among(&tokens->items[tokens->count - 1], ", = . :: ->");
    if (completeness == CODE_COMPLETE && (open.length || tokens->unfinished || dangles))
        completeness = CODE_INCOMPLETE;
    buf_release(&open);
    return completeness;
}

enum completeness completeness_of(const char *text)
{
    struct cursor cursor = {text, 1};
    enum step_kind kind;

    do {
        struct step step = steps_next(&cursor);

        kind = step.kind;
        step_release(&step);
    } while (kind != STEP_END && kind != STEP_CODE && kind != STEP_CELL_MAGIC);
    /* As in IPython, a cell magic's body ends at a blank line. */
    if (kind == STEP_CELL_MAGIC && !text_ends(text, "\n"))
        return CODE_INCOMPLETE;
    if (kind != STEP_CODE)
        return text_ends(text, "\\") ? CODE_INCOMPLETE : CODE_COMPLETE;

    struct tokens tokens = tokens_read(cursor.at, strlen(cursor.at));
    enum completeness completeness = of_tokens(&tokens);
    tokens_release(&tokens);
    return completeness;
}
