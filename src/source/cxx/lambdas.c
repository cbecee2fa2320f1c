/* Finds lambdas among tokens. */
#include "source/cxx/lambdas.h"

#include "source/cxx/reader.h"

size_t lambdas_end(const struct syntax *syntax, size_t at)
{
    if (!syntax_is(syntax, at, "[") || syntax_is(syntax, at + 1, "[") ||
        !syntax_is(syntax, at - 1, "= ( , { ? : + * return"))
        return 0;

    size_t body = syntax_find(syntax, at, syntax->tokens.count, "{ ; ) } =");
    return syntax_is(syntax, body, "{") ? syntax_skip(syntax, body) : 0;
}

bool lambdas_need_function(const struct syntax *syntax, size_t start, size_t end)
{
    for (size_t at = start; at < end; at++) {
        size_t after = lambdas_end(syntax, at);

        if (after && syntax_is(syntax, syntax_skip(syntax, at), "__device__ __host__"))
            return true;
        at = after ? after - 1 : at;
    }
    return false;
}

/* A default goes, and a plain name gets an initialiser. */
static void add_captures(const struct syntax *syntax, size_t open, const char **copied,
                         struct buf *out)
{
    size_t close = syntax->closers[open];

    for (size_t at = open + 1, end; at < close; at = end + 1) {
        const struct token *first = syntax_at(syntax, at);

        end = syntax_find(syntax, at, close, ",");
        const struct token *last = syntax_at(syntax, end - 1);
        if (end == at + 1 && token_among(first, "= &")) {
            buf_add(out, *copied, (size_t)(first->text - *copied));
            *copied = syntax_at(syntax, end)->text + (end < close);
        } else if (end == at + 1 + token_is(first, "&") && reader_is_identifier(syntax, end - 1)) {
            buf_add(out, *copied, (size_t)(last->text - *copied));
            buf_addf(out, "%.*s = ::", (int)last->length, last->text);
            *copied = last->text;
        }
    }
}

char *lambdas_for_file_scope(const char *text)
{
    struct syntax syntax = syntax_of(tokens_read(text, strlen(text)));
    struct buf out = BUF_INIT;
    const char *copied = text;

    for (size_t at = 0; at < syntax.tokens.count; at++) {
        size_t after = lambdas_end(&syntax, at);

        if (after) {
            add_captures(&syntax, at, &copied, &out);
            at = after - 1;
        }
    }
    syntax_release(&syntax);
    if (copied == text)
        return NULL;
    buf_adds(&out, copied);
    return buf_detach(&out);
}
