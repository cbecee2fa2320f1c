/* Other names for simple types. */
#include "source/cxx/aliases.h"

#include "base/alloc.h"
#include "base/buf.h"
#include "base/json.h"
#include "base/text.h"
#include "source/cxx/lexer.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_MEANING = 200 };

/* As they are on 64-bit Linux. */
static const char *const library_aliases[][2] = {
    {"size_t", "unsigned long "},
    {"uint64_t", "unsigned long "},
    {"int64_t", "long "},
    {"uint32_t", "unsigned "},
    {"uint", "unsigned "},
    {"int32_t", "int "},
    {"uint16_t", "unsigned short "},
    {"int16_t", "short "},
    {"uint8_t", "unsigned char "},
    {"half", "__half "},
};

static const char *meaning_of(const struct aliases *aliases, const char *name)
{
    const char *meaning = json_get_text(aliases->meanings, name, NULL);

    for (size_t i = 0; !meaning && i < COUNT_OF(library_aliases); i++)
        if (text_equal(library_aliases[i][0], name))
            meaning = library_aliases[i][1];
    return meaning;
}

static void add_token(const struct aliases *aliases, const struct token *token, struct buf *out)
{
    char *word = token_text(token);
    const char *meaning = meaning_of(aliases, word);
    const char *so_far = buf_text(out);

    if (meaning)
        buf_adds(out, meaning);
    else if (!text_equal(word, "int") ||
             !(text_ends(so_far, "unsigned ") || text_ends(so_far, "long ") ||
               text_ends(so_far, "short ")))
        buf_addf(out, "%s ", word);
    if (text_ends(buf_text(out), "std :: "))
        buf_truncate(out, out->length - strlen("std :: "));
    free(word);
}

void aliases_note(struct aliases *aliases, const char *name, const char *definition)
{
    const char *start = definition + strspn(definition, " #");
    struct tokens tokens = tokens_read(start, strlen(start));
    struct buf meaning = BUF_INIT;
    bool is_simple = true;

    for (const struct token *token = tokens.items; is_simple && token->kind != TOKEN_END; token++) {
        if (token_is(token, name) || token_among(token, "typedef using define = ;"))
            continue;
        add_token(aliases, token, &meaning);
        is_simple = (token->kind == TOKEN_NAME || token_among(token, "* ::")) &&
                    meaning.length < LONGEST_MEANING;
    }
    if (!aliases->meanings)
        aliases->meanings = json_object();
    if (is_simple)
        json_object_set_new_nocheck(aliases->meanings, name,
                                    json_string_nocheck(buf_text(&meaning)));
    buf_release(&meaning);
    tokens_release(&tokens);
}

char *aliases_write_out(const struct aliases *aliases, const char *text)
{
    struct tokens tokens = tokens_read(text, strlen(text));
    struct buf out = BUF_INIT;

    buf_adds(&out, "");
    for (const struct token *token = tokens.items; token->kind != TOKEN_END; token++)
        add_token(aliases, token, &out);
    tokens_release(&tokens);
    return buf_detach(&out);
}

void aliases_release(struct aliases *aliases)
{
    json_decref(aliases->meanings);
    aliases->meanings = NULL;
}
