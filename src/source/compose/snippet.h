/* Decides what of a cell of statements goes inside main, and what is lifted out before it. */
#ifndef SOURCE_COMPOSE_SNIPPET_H
#define SOURCE_COMPOSE_SNIPPET_H

#include "source/compose/items.h"

/*
 * If `cell` has any statement, gives each of its items a place, and returns true. Adds to `early`
 * the variables that have to be made before statements that stand above them, and may show it.
 */
bool snippet_place(struct items *cell, const struct items *known, struct set *early);

/*
 * The same for a cell that is to run even with no statement, and whose constants are its own: they
 * replace no remembered ones, unless its functions or types use them.
 */
void snippet_place_apart(struct items *cell, struct cell_name name, struct set *early);

#endif
