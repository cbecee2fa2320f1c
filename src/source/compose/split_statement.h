/* Makes an item of a statement. */
#ifndef SOURCE_COMPOSE_SPLIT_STATEMENT_H
#define SOURCE_COMPOSE_SPLIT_STATEMENT_H

#include "source/compose/splitter.h"

#define BLOCK_KEYWORDS "if else for while do switch try catch {"

/* Its first word is `opening`'s `first`. Returns the index after it. */
size_t split_statement(struct splitter *splitter, size_t start, size_t end,
                       const struct syntax *opening, size_t first);
/* The index after the semicolon or the body that ends what goes on at `at`. */
size_t split_statement_end(const struct syntax *syntax, size_t at, size_t end);
/* Adds the semicolon that a cell's last line may go without. */
void split_statement_close(struct item *item);

#endif
