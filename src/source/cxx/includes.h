/* What a source includes. */
#ifndef SOURCE_CXX_INCLUDES_H
#define SOURCE_CXX_INCLUDES_H

#include "base/strv.h"
#include "source/cxx/lexer.h"

/* The file that an #include directive names, to be freed; NULL for any other token. */
char *includes_target(const struct token *token, bool *quoted);

/* Appends each name that is included in quotes, once. */
void includes_list_quoted(const char *text, size_t length, struct strv *quoted);

#endif
