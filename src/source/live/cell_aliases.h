/*
 * A cell's name changes with any edit of it. Where a source has only that cell's prototypes, macros
 * and types, it is better off without the name: it then stays the same, and so in the cache.
 */
#ifndef SOURCE_LIVE_CELL_ALIASES_H
#define SOURCE_LIVE_CELL_ALIASES_H

#include "base/strv.h"
#include "source/compose/selection.h"

/* Takes over the source, and returns it with aliases, which it appends to `used`. */
char *cell_aliases_put_in(char *source, const struct selection *selection, struct strv *used);

#endif
