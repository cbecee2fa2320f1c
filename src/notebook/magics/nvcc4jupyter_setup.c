/* Recognises that Python, and does what it meant without running it. */
#include "notebook/magics/nvcc4jupyter_setup.h"

#include "notebook/magics/defaults.h"
#include "source/cell/words.h"
#include "source/cxx/lexer.h"

#include <stdlib.h>
#include <string.h>

bool nvcc4jupyter_setup_is(const char *code)
{
    struct tokens tokens = tokens_read(code, strlen(code));
    const struct token *first = tokens.items;

    while (first->kind == TOKEN_DIRECTIVE)
        first++;

    bool is_setup =
        (token_among(first, "from import") && token_among(first + 1, NVCC4JUPYTER_NAMES)) ||
        (token_is(first, "set_defaults") && token_is(first + 1, "(") &&
         first[2].kind == TOKEN_NAME && token_is(first + 3, "="));
    tokens_release(&tokens);
    return is_setup;
}

bool nvcc4jupyter_setup_run(struct cell *cell, const char *code)
{
    struct tokens tokens = tokens_read(code, strlen(code));
    struct strv words = STRV_INIT;
    struct error err;
    char *flags = NULL;
    bool ok = true;

    for (const struct token *token = tokens.items; token->kind != TOKEN_END && !flags; token++)
        if (token_is(token, "compiler_args") && token_is(token + 1, "=") && token[2].length >= 2 &&
            (token[2].kind == TOKEN_STRING || token[2].kind == TOKEN_CHARACTER))
            flags = xstrndup(token[2].text + 1, token[2].length - 2);
    if (flags)
        ok = words_split(flags, &words, &err) ? defaults_set_flags(cell, &words)
                                              : cell_usage_error(cell, "%s", err.message);
    if (ok && flags)
        cell_note(cell, "this Python is not run; its set_defaults was taken as: %%flags %s", flags);
    else if (ok)
        cell_note(cell,
                  "this Python is not run. In place of set_defaults, use %%flags for compiler "
                  "arguments, and give a profiler's options on the cell's own line.");
    free(flags);
    strv_release(&words);
    tokens_release(&tokens);
    return ok;
}
