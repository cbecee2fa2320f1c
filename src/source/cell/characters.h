/* The characters that come with text pasted from web pages or typed with another keyboard. */
#ifndef SOURCE_CELL_CHARACTERS_H
#define SOURCE_CELL_CHARACTERS_H

#include "base/buf.h"

#include <stdbool.h>

/* Each returns a new string with the same number of lines. */

/* Drops a byte order mark, and turns CRLF and CR into LF. */
char *characters_unify_lines(const char *text);
/* Turns odd spaces into plain ones and drops invisible ones: everywhere, or outside literals. */
char *characters_plain_spaces(const char *text);
char *characters_plain_spaces_in_code(const char *code);

/* If the bytes hold a look-alike of ASCII punctuation, appends a sentence that names the first. */
bool characters_name_lookalike(const char *bytes, size_t length, struct buf *out);

#endif
