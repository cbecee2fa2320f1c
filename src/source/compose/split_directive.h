/* Makes items of directives. */
#ifndef SOURCE_COMPOSE_SPLIT_DIRECTIVE_H
#define SOURCE_COMPOSE_SPLIT_DIRECTIVE_H

#include "source/compose/splitter.h"

/* Of the one at `at`, which opens no conditional. */
void split_directive(struct splitter *splitter, size_t at);

/*
 * Of the #if, #elif, #else and #endif at these indices: one item, which defines a guard in each
 * branch. So the condition is asked once, and what it holds can be kept or replaced piece by piece.
 */
void split_directive_branches(struct splitter *splitter, const size_t *directives, size_t count);
/* The guard of the branch that starts at this directive. To be freed. */
char *split_directive_guard(const struct splitter *splitter, size_t at);

/* Whether it is a pragma for the statement after it, or for the declaration after it. */
bool split_directive_leads_statement(const struct token *token);
bool split_directive_leads_declaration(const struct token *token);

#endif
