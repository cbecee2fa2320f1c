/* Tokens with their brackets paired up, and the small steps that every parser of them needs. */
#ifndef SOURCE_CXX_SYNTAX_H
#define SOURCE_CXX_SYNTAX_H

#include "source/cxx/lexer.h"

struct syntax {
    struct tokens tokens;
    size_t *closers; /* for each ( [ or {, the index of its partner, or the count of tokens */
};

/* Takes over the tokens. */
struct syntax syntax_of(struct tokens tokens);
void syntax_release(struct syntax *syntax);

/* Any index is valid: past the end there is only TOKEN_END. */
const struct token *syntax_at(const struct syntax *syntax, size_t index);
bool syntax_is(const struct syntax *syntax, size_t index, const char *words);
/* Whether one of `words` stands in [start, end), at any depth. */
bool syntax_has(const struct syntax *syntax, size_t start, size_t end, const char *words);

/* The index after one token, or after a whole bracketed group. */
size_t syntax_skip(const struct syntax *syntax, size_t index);
/* The index after the <...> that starts here, or `index` itself if it is no such thing. */
size_t syntax_skip_angles(const struct syntax *syntax, size_t index);
/* Like syntax_skip, and steps over template arguments too. */
size_t syntax_step(const struct syntax *syntax, size_t index);

/* The next of `words` outside brackets, or else `end`. */
size_t syntax_find(const struct syntax *syntax, size_t index, size_t end, const char *words);
/* The next comma outside brackets and template arguments, or else `end`. */
size_t syntax_next_comma(const struct syntax *syntax, size_t index, size_t end);
/* The partner of the ) ] } or > at `close`, or the count of tokens if a semicolon comes first. */
size_t syntax_opener(const struct syntax *syntax, size_t close);

#endif
