/* What a source includes, and the libraries that follow from it. */
#ifndef SOURCE_CXX_INCLUDES_H
#define SOURCE_CXX_INCLUDES_H

#include "source/cxx/lexer.h"
#include "toolchain/flags.h"

/* The file that an #include directive names, to be freed; NULL for any other token. */
char *includes_target(const struct token *token, bool *quoted);

/* Adds the flags that the text's includes call for, and lists its quoted includes. */
void includes_scan(const char *text, size_t length, struct flags *flags, struct strv *quoted);

#endif
