/* Expands macros, to see what kind of code a use of one is. The compiler's own expansion is what
 * runs. */
#ifndef SOURCE_CXX_MACROS_H
#define SOURCE_CXX_MACROS_H

#include "base/buf.h"
#include "base/json.h"
#include "source/cxx/syntax.h"

/* A zeroed table is empty. */
struct macros {
    json_t *definitions; /* from each name to its directive */
};

/* Follows a #define or an #undef, and ignores any other token. */
void macros_note(struct macros *macros, const struct token *directive);
void macros_release(struct macros *macros);

/*
 * If a macro is used at `at`, appends its expansion and returns the index after its arguments.
 * Otherwise, or if that would be very long, returns `at`.
 */
size_t macros_expand_at(const struct macros *macros, const struct syntax *syntax, size_t at,
                        struct buf *out);

#endif
