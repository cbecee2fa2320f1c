/* Splits a magic's line into words as a shell would. */
#include "source/cell/words.h"

#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* variable = "$" name | "${" name "}". Returns how much it used: nothing if the name is not set. */
static size_t variable(const char *at, struct buf *word)
{
    bool braced = at[1] == '{';
    const char *name = at + 1 + braced;
    size_t length = 0;

    while (isalnum((unsigned char)name[length]) || name[length] == '_')
        length++;
    if (!length || (braced && name[length] != '}'))
        return 0;

    char *copy = xstrndup(name, length);
    const char *value = getenv(copy);
    free(copy);
    if (!value)
        return 0;
    buf_adds(word, value);
    return 1 + length + (braced ? 2 : 0);
}

/* Returns the end of the word, or NULL if a quote is left open. */
static const char *one_word(const char *at, struct buf *word)
{
    const char *home = getenv("HOME");
    char quote = '\0';

    if (home && at[0] == '~' && strchr("/ ", at[1])) {
        buf_adds(word, home);
        at++;
    }
    while (*at && (quote || !isspace((unsigned char)*at))) {
        size_t used = *at == '$' && quote != '\'' ? variable(at, word) : 0;

        if (used) {
            at += used;
        } else if (*at == quote) {
            quote = '\0';
            at++;
        } else if (!quote && (*at == '"' || *at == '\'')) {
            quote = *at++;
        } else {
            at += *at == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\$`", at[1])));
            buf_addc(word, *at++);
        }
    }
    return quote ? NULL : at;
}

bool words_split(const char *line, struct strv *words, struct error *err)
{
    for (const char *at = line;;) {
        struct buf word = BUF_INIT;

        while (isspace((unsigned char)*at))
            at++;
        if (!*at || *at == '#' || text_starts(at, "//"))
            return true;

        const char *end = one_word(at, &word);
        if (!end) {
            buf_release(&word);
            return error_set(err, "A quote is never closed in: %.200s", at);
        }
        strv_take(words, buf_detach(&word));
        at = end;
    }
}

void words_quote(struct buf *out, const char *word)
{
    const char *at = word;

    while (isalnum((unsigned char)*at) || (*at && strchr("_-+=/.,:@%", *at)))
        at++;
    if (!*at && *word) {
        buf_adds(out, word);
        return;
    }
    buf_addc(out, '\'');
    for (; *word; word++) {
        if (*word == '\'')
            buf_adds(out, "'\\'");
        buf_addc(out, *word);
    }
    buf_addc(out, '\'');
}

void words_join(struct buf *out, const struct strv *words)
{
    for (size_t i = 0; i < words->count; i++) {
        if (i)
            buf_addc(out, ' ');
        words_quote(out, words->items[i]);
    }
}
