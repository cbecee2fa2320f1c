/* Questions about the directives among tokens. Evaluates no condition but a plain 0. */
#ifndef SOURCE_CXX_DIRECTIVES_H
#define SOURCE_CXX_DIRECTIVES_H

#include "source/cxx/syntax.h"

/* Whether its first words are among these lists, of which the last two may be NULL. */
bool directives_match(const struct token *token, const char *first, const char *second,
                      const char *third);
bool directives_open_conditional(const struct token *token);
bool directives_open_dead_branch(const struct token *token);

/* The index of the #elif, #else or #endif that ends the branch at `at`, or the count of tokens. */
size_t directives_end_of_branch(const struct syntax *syntax, size_t at);
/* `end`, or what follows the last #endif that belongs to an #if in [start, end). */
size_t directives_extend_to_endif(const struct syntax *syntax, size_t start, size_t end);

#endif
