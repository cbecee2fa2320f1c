/* CUDA C++ text in, tokens out. Accepts any bytes, and knows nothing of grammar or macros. */
#ifndef SOURCE_CXX_LEXER_H
#define SOURCE_CXX_LEXER_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

enum token_kind {
    TOKEN_END,
    TOKEN_NAME, /* an identifier or a keyword */
    TOKEN_NUMBER,
    TOKEN_STRING, /* with its prefix; raw strings too */
    TOKEN_CHARACTER,
    TOKEN_PUNCTUATION, /* one byte, except for :: and -> and ... */
    TOKEN_DIRECTIVE,   /* a whole # line with its continuations, without the final newline */
};

struct token {
    enum token_kind kind;
    int line; /* where it starts, counted from 1 */
    const char *text;
    size_t length;
};

/* Points into the text, which must outlive it. Comments and white space lie between the tokens. */
struct tokens {
    struct token *items; /* items[count] is a TOKEN_END at the end of the text */
    size_t count;
    bool unfinished; /* the text ends inside a comment, a raw string or a continued line */
};

struct tokens tokens_read(const char *text, size_t length);
/* The tokens after a directive's #, with lines counted as the directive's are. */
struct tokens tokens_of_directive(const struct token *directive);
void tokens_release(struct tokens *tokens);

/* The index of the bracket that closes the ( [ or { at `open`, or `count` if none does. */
size_t tokens_closer(const struct tokens *tokens, size_t open);

/* Inline, so that a literal's length is known: the rewriter asks this many times of each token. */
static inline bool token_is(const struct token *token, const char *text)
{
    return token->length && token->text[0] == text[0] && strlen(text) == token->length &&
           memcmp(token->text, text, token->length) == 0;
}

static inline bool token_equals(const struct token *token, const struct token *other)
{
    return token->length == other->length && memcmp(token->text, other->text, token->length) == 0;
}

/* Whether nothing stands between it and the next, as within == or ##. */
static inline bool token_touches_next(const struct token *token)
{
    return token->kind != TOKEN_END && token[1].text == token->text + token->length;
}

/* Whether the token is one of the space-separated `words`. */
bool token_among(const struct token *token, const char *words);
/* Whether a launch's <<< starts here. Reads no further than the TOKEN_END. */
bool token_opens_launch(const struct token *token);
/* A copy of its text, which the caller frees. */
char *token_text(const struct token *token);

#endif
