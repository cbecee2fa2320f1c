/* Makes items of a declaration. */
#ifndef SOURCE_COMPOSE_SPLIT_DECLARATION_H
#define SOURCE_COMPOSE_SPLIT_DECLARATION_H

#include "source/compose/splitter.h"
#include "source/cxx/declared.h"

/* One for a function or a type, and one for each variable. */
void split_declaration(struct splitter *splitter, const struct declaration *found);

#endif
