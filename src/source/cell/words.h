/* Splits a magic's line into words as a shell would, without running anything. */
#ifndef SOURCE_CELL_WORDS_H
#define SOURCE_CELL_WORDS_H

#include "base/error.h"
#include "base/strv.h"

/* Handles quotes, backslashes, a leading ~, $NAME where it is set, and a # or // comment. */
bool words_split(const char *line, struct strv *words, struct error *err);

/* Appends the word, in quotes if a shell would need them. */
void words_quote(struct buf *out, const char *word);
void words_join(struct buf *out, const struct strv *words);

#endif
