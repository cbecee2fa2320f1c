/* What goes into composing one source, and what comes out. */
#ifndef SOURCE_COMPOSE_COMPOSITION_H
#define SOURCE_COMPOSE_COMPOSITION_H

#include "base/buf.h"
#include "source/compose/items.h"

struct composition {
    const struct item *const *known; /* oldest first */
    size_t known_count;
    const struct items *cell;  /* what goes at file scope */
    const struct items *body;  /* what goes inside main; empty unless it is a snippet */
    const char *result_helper; /* the text of jc_result.h */

    bool is_definitions; /* it is only compiled, never run */

    struct buf source;
    struct set variables;   /* those at file scope, the cell's own too */
    bool borrows;           /* it uses something remembered */
    bool launches_borrowed; /* it launches a remembered kernel, so cannot be complete */
};

#endif
