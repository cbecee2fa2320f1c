/* What the checks need to know of the user's host code. */
#include "device/cpu/rewrite/host_code.h"

#include "base/alloc.h"

#include <stdlib.h>

static bool is_users_host_code(const struct rewriter *rewriter, size_t index)
{
    return (index < rewriter->function.start || index >= rewriter->function.end) &&
           !token_editor_is_system(&rewriter->text, index);
}

void host_code_note_polling(struct rewriter *rewriter, size_t name)
{
    const struct token *token = rewriter_at(rewriter, name);

    if ((token_is(token, "volatile") || token_is(token, "atomic") ||
         token_is(token, "atomic_ref") || token_is(token, "__atomic_load_n")) &&
        is_users_host_code(rewriter, name))
        rewriter->result->host_may_poll = true;
}

bool host_code_is_copy(const struct rewriter *rewriter, size_t name)
{
    const struct token *token = rewriter_at(rewriter, name);

    return token->text[0] == 'c' &&
           token_among(token, "cudaMemcpy cudaMemcpyAsync cudaMemcpyToSymbol cudaMemcpyFromSymbol "
                              "cudaMemcpyToSymbolAsync cudaMemcpyFromSymbolAsync") &&
           token_is(token + 1, "(") &&
           !rewriter_is_none(rewriter, rewriter->syntax->closers[name + 1]) && name > 0 &&
           !token_among(token - 1, ". -> cudaError_t") && is_users_host_code(rewriter, name);
}

static bool is_variable(const struct rewriter *rewriter, size_t first, size_t end)
{
    first += token_is(rewriter_at(rewriter, first), "&");
    return end == first + 1 && rewriter_at(rewriter, first)->kind == TOKEN_NAME &&
           !token_among(rewriter_at(rewriter, first), "nullptr __null");
}

static void announce_variable(struct rewriter *rewriter, int argument, size_t first, size_t end)
{
    char *name = token_text(rewriter_at(rewriter, end - 1));
    const char *address = end - first > 1 ? "&" : "";
    char *opening =
        xasprintf("(jc_host_variable(%d, %s%s, __builtin_object_size(%s%s, 0), \"%s\"), ", argument,
                  address, name, address, name, name);

    token_editor_insert_before(&rewriter->text, first, opening);
    token_editor_insert_before(&rewriter->text, end, ")");
    free(opening);
    free(name);
}

size_t host_code_rewrite_copy(struct rewriter *rewriter, size_t name, rewriter_range *rewrite_range)
{
    const struct token *function = rewriter_at(rewriter, name);
    size_t first = name + 2, close = rewriter->syntax->closers[name + 1];
    int symbol = token_among(function, "cudaMemcpyToSymbol cudaMemcpyToSymbolAsync")       ? 0
                 : token_among(function, "cudaMemcpyFromSymbol cudaMemcpyFromSymbolAsync") ? 1
                                                                                           : -1;

    for (int argument = 0; argument < 2; argument++) {
        size_t end = syntax_next_comma(rewriter->syntax, first, close);

        if (end == close)
            break;
        if (argument != symbol && is_variable(rewriter, first, end))
            announce_variable(rewriter, argument, first, end);
        else
            rewrite_range(rewriter, first, end);
        first = end + 1;
    }
    return first;
}
