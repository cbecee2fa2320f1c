/* Makes an item of what starts with a macro of the notebook's. */
#ifndef SOURCE_COMPOSE_SPLIT_MACRO_USE_H
#define SOURCE_COMPOSE_SPLIT_MACRO_USE_H

#include "source/compose/splitter.h"

/* Returns the index after it, or 0 if there is no macro, or it reads the same unexpanded. */
size_t split_macro_use(struct splitter *splitter, size_t start, size_t end);

#endif
