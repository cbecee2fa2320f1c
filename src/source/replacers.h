/* Tells whether any item of a list replaces another, without asking each of them. */
#ifndef SOURCE_REPLACERS_H
#define SOURCE_REPLACERS_H

#include "base/index.h"
#include "source/items.h"

/* Set `items` and zero the rest. The list may grow between questions. */
struct replacers {
    const struct items *items;
    size_t indexed;
    struct index index;
};

bool replacers_have_one_for(struct replacers *replacers, const struct item *old);
bool replacers_have_macro_for(struct replacers *replacers, const struct item *old);
void replacers_release(struct replacers *replacers);

#endif
