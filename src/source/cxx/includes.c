/* What a source includes. */
#include "source/cxx/includes.h"

#include "base/set.h"

#include <stdlib.h>
#include <string.h>

char *includes_target(const struct token *token, bool *quoted)
{
    if (token->kind != TOKEN_DIRECTIVE)
        return NULL;

    struct tokens inner = tokens_of_directive(token);
    char *target = NULL;

    if (inner.count >= 2 && token_is(&inner.items[0], "include") &&
        strchr("\"<", inner.items[1].text[0])) {
        const char *name = inner.items[1].text + 1, *limit = token->text + token->length;

        *quoted = name[-1] == '"';
        const char *end = memchr(name, *quoted ? '"' : '>', (size_t)(limit - name));
        target = end ? xstrndup(name, (size_t)(end - name)) : NULL;
    }
    tokens_release(&inner);
    return target;
}

void includes_list_quoted(const char *text, size_t length, struct strv *quoted)
{
    struct tokens tokens = tokens_read(text, length);
    struct set listed = {0};

    for (const struct token *token = tokens.items; token->kind != TOKEN_END; token++) {
        bool is_quoted = false;
        char *header = includes_target(token, &is_quoted);

        if (header && is_quoted && set_add(&listed, header))
            strv_push(quoted, header);
        free(header);
    }
    set_release(&listed);
    tokens_release(&tokens);
}
