/* Finds where a cell's code stops short, which a compiler would blame on the text that follows it.
 */
#ifndef SOURCE_COMPOSE_UNFINISHED_H
#define SOURCE_COMPOSE_UNFINISHED_H

#include "base/buf.h"
#include "source/cell/steps.h"
#include "source/compose/items.h"

/* The line of such a mistake, with what is wrong appended to `error`; or 0 if there is none. */
int unfinished_find(struct cursor code, const struct items *cell, struct buf *error);

#endif
