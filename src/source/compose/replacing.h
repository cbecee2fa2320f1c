/* Whether a definition is a new form of an older one. */
#ifndef SOURCE_COMPOSE_REPLACING_H
#define SOURCE_COMPOSE_REPLACING_H

#include "source/compose/items.h"

/*
 * For two items with a name and a qualifier in common. Strictly, that is where one file could not
 * hold both. Loosely, it is also where that depends on more than their shapes show.
 */
bool replacing_is_new_form(const struct item *item, const struct item *old, bool loosely);

/* Whether the macro can stand where the item's own name does, and so renames it. */
bool replacing_is_renamed_by(const struct item *item, const struct item *macro);

#endif
