/* What the code around one line does, for a report about that line. Macros are not expanded. */
#ifndef SOURCE_CXX_LINES_H
#define SOURCE_CXX_LINES_H

#include "source/cxx/syntax.h"

/*
 * Whether the line calls `function` and plainly ignores the result: the call is a statement of its
 * own, or is assigned to a variable that the text never reads.
 */
bool lines_ignore_result(const struct syntax *syntax, int line, const char *function);

/* Whether one of the space-separated `words` stands on the line. */
bool lines_have(const struct syntax *syntax, int line, const char *words);

/*
 * The array that the line subscripts, or NULL if that is in doubt. `column`, counted from 1, is
 * where the compiler saw the subscript end. The token is followed by its first subscript.
 */
const struct token *lines_find_array(const struct syntax *syntax, int line, int column);

#endif
