/* Tells whether any item of a list replaces another, without asking each of them. */
#ifndef SOURCE_COMPOSE_REPLACERS_H
#define SOURCE_COMPOSE_REPLACERS_H

#include "base/multimap.h"
#include "source/compose/items.h"

/* Set `items` and zero the rest. The list may grow between questions. */
struct replacers {
    const struct items *items;
    size_t indexed;
    struct multimap index;
};

bool replacers_have_one_for(struct replacers *replacers, const struct item *old);
bool replacers_have_macro_for(struct replacers *replacers, const struct item *old);
void replacers_release(struct replacers *replacers);

#endif
