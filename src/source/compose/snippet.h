/* Decides what of a cell of statements goes inside main, and what is lifted out before it. */
#ifndef SOURCE_COMPOSE_SNIPPET_H
#define SOURCE_COMPOSE_SNIPPET_H

#include "base/strv.h"
#include "source/compose/items.h"

/*
 * If `cell` has any statement, moves the statements and their local variables to `body`, and
 * leaves the definitions. Returns whether it had.
 */
bool snippet_separate(struct items *cell, const struct items *known, struct items *body);

/* Appends an #include for each header that code with these names is likely to need. */
void snippet_add_includes(const struct set *uses, struct buf *out);

/* Appends the common names of a library's namespace, such as "std". */
void snippet_list_names(const char *library, struct strv *names);

/* Whether it is a large library's header that none of these names calls for. */
bool snippet_can_do_without(const char *header, const struct set *uses);

#endif
